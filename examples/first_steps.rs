//! Drops a thousand crates on the floor, and watches them come to rest.

use jostle::{BodyDefinition, Gpu, Settings, Shape, World};

fn main() -> jostle::Result<()> {
    let gpu = Gpu::new()?;
    println!("On {}", gpu.info());
    let mut world = World::new(&gpu, Settings::default())?;
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let crates = world.insert_batch((0..1000).map(|index| {
        let position = [index % 20, index / 200, index / 20 % 10].map(|cell| 1.2 * cell as f32 + 0.6);
        BodyDefinition::dynamic(Shape::cube(0.5)).with_position(position).with_mass(20.0)
    }))?;

    for _ in 0..6 {
        // Steps are queued on the GPU. The calls that begin with `read_` wait for them.
        for _ in 0..30 {
            world.step()?;
        }
        let (totals, top) = (world.read_totals().wait()?, world.read_state(crates[999]).wait()?);
        println!(
            "{:.1} s: the last crate is at {:.3} m, and {} are awake",
            world.time(),
            top.position[1],
            totals.awake
        );
    }
    assert_eq!(world.read_totals().wait()?.awake, 0);
    Ok(())
}

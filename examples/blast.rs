//! A blast throws a wall at a window. Events tell what hit the window and how hard, as a game would want for its sounds.

use jostle::{Blast, BodyDefinition, Event, Gpu, Ray, Settings, Shape, World};

fn main() -> jostle::Result<()> {
    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let pane = BodyDefinition::fixed(Shape::cuboid([6.0, 3.0, 0.05])).with_position([0.0, 3.0, -4.0]);
    let window = world.insert(pane.with_contact_events(true))?;
    world.insert_batch((0..200).map(|index| {
        let position = [0.5 * (index % 20) as f32 - 4.75, 0.3 * (index / 20) as f32 + 0.15, 0.0];
        BodyDefinition::dynamic(Shape::cuboid([0.24, 0.15, 0.15])).with_position(position)
    }))?;

    // The charge goes half a metre in front of whatever the player is looking at.
    let sight =
        world.cast_rays(&[Ray::new([0.1, 1.0, 20.0], [0.0, 0.0, -1.0])]).wait()?[0].expect("the wall is in sight");
    world.apply_blast(Blast::new([sight.point[0], sight.point[1], sight.point[2] + 0.5], 3.0, 25.0))?;

    let mut hits = 0;
    for frame in 1..=120 {
        world.step()?;
        // A game takes the events a frame or two late, and never waits. This one must have them all by its end.
        if frame == 120 {
            world.wait()?;
        }
        for event in world.take_events()? {
            if let Event::ContactBegan { step, bodies, point: [x, y, _], impulse, .. } = event {
                let brick = if bodies[0] == window { bodies[1] } else { bodies[0] };
                println!("step {step:3}: {brick} hit the window at ({x:5.2}, {y:4.2}) with {impulse:6.1} N s");
                hits += 1;
            }
        }
    }
    assert!(hits > 5);
    Ok(())
}

//! A thousand worlds at the same place find how hard a domino must be pushed to fall. One is then reset and run again.

use jostle::{BodyDefinition, Gpu, Settings, Shape, World};

const WORLDS: u32 = 1024;

fn main() -> jostle::Result<()> {
    let mut world = World::new(&Gpu::new()?, Settings::default())?;
    world.insert_batch((0..WORLDS).map(|number| BodyDefinition::fixed(Shape::plane()).with_world(number)))?;
    let domino = BodyDefinition::dynamic(Shape::cuboid([0.15, 1.0, 0.5])).with_position([0.0, 1.0, 0.0]).with_mass(1.0);
    let dominoes = world.insert_batch((0..WORLDS).map(|number| domino.clone().with_world(number)))?;

    let impulse = |number: usize| 0.5 * number as f32 / WORLDS as f32;
    let push = |world: &mut World, number: usize| {
        world.apply_impulse_at(dominoes[number], [impulse(number), 0.0, 0.0], [0.0, 2.0, 0.0])
    };
    let run = |world: &mut World| (0..180).try_for_each(|_| world.step()).and_then(|()| world.read_states().wait());
    (0..dominoes.len()).try_for_each(|number| push(&mut world, number))?;
    let first = run(&mut world)?;
    let fallen =
        dominoes.iter().position(|&id| first.get(id).is_ok_and(|state| state.position[1] < 0.5)).expect("one falls");
    println!("World {fallen} is the first whose domino fell: it takes {:.3} N s at the top", impulse(fallen));

    world.reset_world(fallen as u32)?;
    push(&mut world, fallen)?;
    assert_eq!(run(&mut world)?.get(dominoes[fallen])?, first.get(dominoes[fallen])?);
    println!("Reset and run again, it gave the same bits");
    Ok(())
}

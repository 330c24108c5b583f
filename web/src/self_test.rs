//! The library's rules for a browser, which only a browser can test.

use jostle::scene::Scene;
use jostle::{BodyDefinition, Error, Gpu, Ray, Result, Settings, Shape, World, interop};

/// Balls on a floor, with room for this many contacts at the start.
fn balls(gpu: &Gpu, contacts: u32) -> Result<World> {
    let mut world = World::new(gpu, Settings::default().with_contact_capacity(contacts))?;
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    let place = |index: u32| [(index % 8) as f32, 0.5 + (index / 64) as f32, (index / 8 % 8) as f32];
    world
        .insert_batch((0..192).map(|index| BodyDefinition::dynamic(Shape::sphere(0.5)).with_position(place(index))))?;
    Ok(world)
}

async fn states_after(world: &mut World, steps: u32) -> Result<Vec<jostle::BodyState>> {
    for _ in 0..steps {
        world.step_async().await?;
    }
    Ok(world.read_states().await?.iter().map(|(_, state)| *state).collect())
}

fn is_refused<T>(outcome: Result<T>) -> bool {
    matches!(outcome, Err(Error::WouldBlock))
}

pub async fn failures(gpu: &Gpu) -> Result<Vec<String>> {
    let (mut tiny, mut roomy, mut claims) = (balls(gpu, 1)?, balls(gpu, 4096)?, Vec::new());
    let is_same = states_after(&mut tiny, 20).await? == states_after(&mut roomy, 20).await?;
    claims.push(("buffers grow from a tiny start, with the same bits", is_same && tiny.report().replays > 0));

    let mut resumed = World::from_bytes(Some(gpu), &tiny.to_bytes_async().await?)?;
    let is_same = states_after(&mut resumed, 5).await? == states_after(&mut tiny, 5).await?;
    claims.push(("a saved world resumes to the same bits", is_same));

    let down = [Ray::new([0.0, 9.0, 0.0], [0.0, -1.0, 0.0])];
    let hit = tiny.cast_rays(&down).await?[0];
    claims.push(("a ray meets the top ball", hit.is_some_and(|hit| (hit.distance - 6.0).abs() < 0.05)));

    let waits = [
        is_refused(Gpu::new()),
        is_refused(tiny.read_states().wait()),
        is_refused(tiny.cast_rays(&down).wait()),
        is_refused(tiny.to_bytes()),
        is_refused(tiny.prepare()),
        is_refused(tiny.wait()),
        is_refused(Scene::default().start(Some(gpu))?.step()),
    ];
    claims.push(("each call that would wait is refused", !waits.contains(&false)));
    let taken = (0..100).take_while(|_| tiny.step().is_ok()).count() as u64;
    claims
        .push(("steps are queued until the GPU is far behind", (1..=9).contains(&taken) && tiny.steps() == 25 + taken));
    let is_same = states_after(&mut tiny, 1).await? == states_after(&mut resumed, taken as u32 + 1).await?;
    claims.push(("a refusal changes nothing", is_same));

    let mut encoder = interop::device(gpu).create_command_encoder(&Default::default());
    interop::record_step(&mut tiny, &mut encoder)?;
    claims.push(("a step that is not submitted is not awaited", tiny.wait_async().await == Err(Error::NotSubmitted)));
    interop::queue(gpu).submit([encoder.finish()]);
    let is_same = states_after(&mut tiny, 0).await? == states_after(&mut resumed, 1).await?;
    claims.push(("a step in an encoder of the caller's is like any other", is_same));
    Ok(claims.into_iter().filter(|claim| !claim.1).map(|claim| claim.0.to_owned()).collect())
}

//! Breaks kernels on purpose, and sees that the check notices.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::trials::{among_random_bodies, in_a_yard, on_a_tray};
use crate::gpu::Kernel::*;
use crate::gpu::{USED, Variant};
use crate::platform::waiting::in_place;
use crate::{BodyDefinition, Error, Gpu, Result, Settings, Shape, World};

/// A trial's failures. An error is one too.
fn failures(trial: Result<Vec<super::Finding>>) -> Vec<String> {
    match trial {
        Ok(findings) => {
            findings.iter().filter(|finding| !finding.passes()).map(|finding| format!("{finding:?}")).collect()
        }
        Err(error) => vec![error.to_string()],
    }
}

type Trial = fn(&Gpu) -> Result<Vec<super::Finding>>;

/// The quickest come first.
const TRIALS: [Trial; 12] = [
    |gpu| in_place(crate::check::emitters::compare(gpu, 200)),
    |gpu| in_place(super::blows::in_a_games_room(gpu)),
    |gpu| in_place(super::robots::in_a_laboratory(gpu, 1)),
    |gpu| in_place(super::plant::in_a_plant(gpu, 1)),
    |gpu| in_place(super::machines::in_a_workshop(gpu, 1)),
    |gpu| in_place(super::structures::on_a_site(gpu)),
    |gpu| in_place(super::outdoors::in_the_weather(gpu, 1)),
    |gpu| in_place(super::effort::under_strain(gpu)),
    |gpu| in_place(among_random_bodies(gpu, 300, 1, false)),
    |gpu| in_place(among_random_bodies(gpu, 300, 1, true)),
    |gpu| in_place(in_a_yard(gpu, 0, 1)),
    |gpu| in_place(on_a_tray(gpu, 0)),
];

/// A sound device, and the kernels that each trial has used on it.
fn tried() -> &'static (Gpu, [HashSet<Variant>; TRIALS.len()]) {
    static TRIED: OnceLock<(Gpu, [HashSet<Variant>; TRIALS.len()])> = OnceLock::new();
    TRIED.get_or_init(|| {
        let gpu = Gpu::new().expect("the tests need an adapter: run scripts/test");
        let used = TRIALS.map(|trial| {
            assert_eq!(failures(trial(&gpu)), [""; 0]);
            USED.take()
        });
        (gpu, used)
    })
}

fn sound() -> &'static Gpu {
    &tried().0
}

fn is_noticed(kernel: Variant, text: &str) -> bool {
    let gpu = sound().with_kernel(kernel, text).expect("a broken kernel must still compile");
    TRIALS.iter().zip(&tried().1).any(|(trial, used)| used.contains(&kernel) && !failures(trial(&gpu)).is_empty())
}

#[test]
fn kernel_that_does_nothing_is_noticed() {
    // Without these, lists are left that later kernels could walk for ever. The overlay is only drawn.
    // A software adapter may link the bodies in the same order every time, and so give the same bits without `Order`.
    // `ReclampToMeshes` acts only on a body that is clamped beside a moving mesh, which a test of its own sets up.
    // Without `Extents` a ray searches all of space, and finds the same. The next test has it too narrow.
    let spared = [Extents, Count, ScanSums, Scan, Scatter, Plan, Integrate, Forget, Keep, Order, ReclampToMeshes];
    let is_missed = |kernel: &Variant| {
        let (before, main) = kernel.source().text.split_once("fn main(").unwrap();
        !is_noticed(*kernel, &format!("{before}fn main({}", main.replacen('{', "{ if true { return; }", 1)))
    };
    let broken =
        Variant::all().filter(|Variant { kernel, .. }| !spared.contains(kernel) && kernel.stage() != "overlay");
    assert_eq!(broken.filter(is_missed).collect::<Vec<_>>(), []);
}

#[test]
fn slight_or_rare_fault_is_noticed() {
    let not_a_number = "bitcast<f32>(0x7fc00000u | (thread.id.x & 1u))";
    let faults = [
        // One body in three hundred is a little too fast, or is lost.
        (
            Integrate,
            "state.status = package",
            "state.linear.x += select(0.0, 0.05, slot == 100u); state.status = package".to_owned(),
        ),
        (
            Integrate,
            "state.status = package",
            format!("state.angular.x += select(0.0, {not_a_number}, slot == 100u); state.status = package"),
        ),
        // The last bits depend on how much room there is.
        (
            Integrate,
            "state.status = package",
            "state.linear.x += 1e-9 * f32(package_buffers_read_parameters.buckets); state.status = package".to_owned(),
        ),
        // One contact in sixteen between general shapes is 3 cm too deep, and one in a hundred is not a number.
        (
            PieceContacts,
            "transpose(kept)[3]",
            "transpose(kept)[3] - select(0.0, 0.03, approach.slots.x % 16u == 3u)".to_owned(),
        ),
        (
            BoxContacts,
            "to_world * touch.arms",
            format!("to_world * touch.arms * select(1.0, {not_a_number}, approach.slots.x % 50u == 3u)"),
        ),
        (MixMaterials, "sqrt(values.x * values.y)", "0.5 * (values.x + values.y)".to_owned()),
        (IterateBalls, "1.0 / 3.5", "1.0 / 3.0".to_owned()),
        (Extents, "cell[index % 3u]", "cell[index % 3u] - 3".to_owned()),
        (SleepIslands, "root + 1u", "slot + 1u".to_owned()),
        (Keep, "[index] = record;", "[index] = record; package_buffers_write_history[index].load.y *= 0.5;".to_owned()),
        (Scatter, "[slot].collides_with", "[slot].collides_with * u32(slot != 100u)".to_owned()),
    ];
    for (kernel, sound, broken) in faults {
        let kernel = kernel.plain();
        let text = kernel.source().text;
        assert!(text.contains(sound), "{kernel:?} no longer has {sound}");
        assert!(is_noticed(kernel, &text.replacen(sound, &broken, 1)), "{kernel:?} with {broken}");
    }
}

/// As Metal's watchdog does, this leaves a job unfinished and reports no error.
#[test]
fn work_that_is_cut_short_does_not_count_as_done() {
    let confirm = Confirm.plain();
    let third_is_lost = confirm.source().text.replace("+= u32(", "+= u32(package_buffers_write_confirmed != 2u && ");
    let gpu = Gpu::new().unwrap().with_kernel(confirm, &third_is_lost).unwrap();
    let mut world = World::new(&gpu, Settings::default()).unwrap();
    world.insert(BodyDefinition::dynamic(Shape::sphere(1.0))).unwrap();
    assert_eq!(world.step().and_then(|()| world.wait()), Ok(()));
    assert_eq!(world.step().and_then(|()| world.wait()), Err(Error::DeviceLost));
    assert!(gpu.is_lost() && world.steps() == 1);
}

/// Here the kernel for a large hub's parts sums otherwise than the gather, as another compiler's rounding might.
#[test]
fn hub_is_summed_by_the_same_kernel_after_resuming() {
    let part = HubPart.plain();
    let other = part.source().text.replace("let linear = term[0]", "let linear = 0.99 * term[0]");
    assert_ne!(other, part.source().text);
    let gpu = sound().with_kernel(part, &other).unwrap();
    let mut world = World::new(&gpu, Settings::default()).unwrap();
    let ball = |index: u32| {
        let place = [(index % 66) as f32 - 33.0, 1.4, (index / 66) as f32 - 33.0];
        BodyDefinition::dynamic(Shape::sphere(0.4)).with_position(place).with_linear_velocity([0.0, -1.0, 0.0])
    };
    world.insert(BodyDefinition::dynamic(Shape::cuboid([40.0, 1.0, 40.0])).with_gravity_scale(0.0)).unwrap();
    world.insert_batch((0..66 * 66).map(ball)).unwrap();
    world.step().unwrap();
    let resumed = World::from_bytes(Some(&gpu), &world.to_bytes().unwrap()).unwrap();
    let [one, other] =
        [world, resumed].map(|mut world| world.step().and_then(|()| world.read_states().wait()).unwrap().hash());
    assert_eq!(one, other);
}

/// Were the threads of all of a body's joints to mark it, they would race, and here add up to a wrong link.
#[test]
fn one_thread_marks_each_joined_body() {
    let enlist = Enlist.plain();
    let adding = enlist.source().text.replace(".link = placement.link;", ".link += placement.link;");
    assert_ne!(adding, enlist.source().text);
    let gpu = sound().with_kernel(enlist, &adding).unwrap();
    assert_eq!(failures(in_place(super::machines::in_a_workshop(&gpu, 1))), [""; 0]);
}

//! On the caller's device, in the caller's encoder.

use std::time::Duration;

use jostle::interop::{self, wgpu};
use jostle::{Error, World};

use crate::support::*;

fn own_device() -> (wgpu::Device, wgpu::Queue) {
    pollster::block_on(interop::origin(gpu()).unwrap().1.request_device(&Default::default())).unwrap()
}

pub fn read<const N: usize>(device: &wgpu::Device, queue: &wgpu::Queue, source: &wgpu::Buffer) -> Vec<[f32; N]> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let copy = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: source.size(),
        usage,
        mapped_at_creation: false,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(source, 0, &copy, 0, source.size());
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec()
}

#[test]
fn recorded_steps_survive_stalls_and_dropped_encoders() {
    let (device, queue) = own_device();
    let mut world = World::new(&interop::adopt(&device, &queue).unwrap(), earth().with_contact_capacity(1)).unwrap();
    let mut plain = Backend::Gpu.start(earth(), heap(4, 4, 1));
    world.insert_batch(heap(4, 4, 1)).unwrap();
    let mut most_in_a_frame = 0;
    for frame in 0..30 {
        if frame == 14 {
            // The buffers are replaced in an encoder that is then dropped.
            for world in [&mut world, &mut plain.world] {
                world.insert_batch(lattice(12, 2, 1.0).map(|point| ball(0.5, point + glam::DVec3::X * 40.0))).unwrap();
            }
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        for _ in 0..2 {
            most_in_a_frame = most_in_a_frame.max(interop::record_step(&mut world, &mut encoder).unwrap());
        }
        plain.run(2);
        if frame == 3 {
            assert_eq!(world.wait(), Err(Error::NotSubmitted));
        }
        if frame % 7 != 0 {
            queue.submit([encoder.finish()]);
        }
    }
    assert_eq!(world.read_states().wait().unwrap(), plain.world.read_states().wait().unwrap());
    assert!(world.report().replays > 0 && most_in_a_frame > 1);
}

#[test]
fn pose_buffers_have_their_documented_layout() {
    let (device, queue) = own_device();
    let mut world = World::new(&interop::adopt(&device, &queue).unwrap(), earth()).unwrap();
    interop::keep_previous_poses(&mut world, true).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let body = |point| {
        jostle::BodyDefinition::dynamic(any_shape(&mut random))
            .with_precise_position(point)
            .with_angular_velocity([1.0, 2.0, 3.0])
    };
    let ids = world.insert_batch(lattice(3, 3, 4.0).map(body)).unwrap();
    world.remove(ids[0]).unwrap();
    let epoch = interop::poses(&world).unwrap().epoch;
    let [earlier, later] = [(); 2].map(|()| world.step().and_then(|()| world.read_states().wait()).unwrap());
    let poses = interop::poses(&world).unwrap();
    for (buffer, states) in [(poses.previous.unwrap(), &earlier), (poses.buffer, &later)] {
        let records = read::<8>(&device, &queue, buffer);
        assert_eq!(records[0][3].to_bits(), 0);
        for (id, state) in states.iter() {
            let [x, y, z, status, rotation @ ..] = records[id.slot() as usize];
            near_vector(wide([x, y, z]), wide(state.position), 1e-5);
            assert!(
                status.to_bits() == 1
                    && glam::Quat::from_array(rotation).abs_diff_eq(glam::Quat::from_array(state.rotation), 1e-6)
            );
        }
    }
    let (halfway, _) = earlier.get(ids[1]).unwrap().interpolate(later.get(ids[1]).unwrap(), 0.5);
    near_vector(
        2.0 * wide(halfway),
        wide(earlier.get(ids[1]).unwrap().position) + wide(later.get(ids[1]).unwrap().position),
        1e-5,
    );
    assert_eq!(poses.epoch, epoch);
    world.insert_batch(lattice(9, 9, 4.0).map(|point| ball(0.5, point))).unwrap();
    assert_ne!(interop::poses(&world).unwrap().epoch, epoch);
}

/// The caller's own threads poll the device too, so one of them may be the first to hear that a slow step is done.
#[test]
fn slow_step_is_not_taken_for_one_that_was_never_submitted() {
    let (device, queue) = own_device();
    let mut world = World::new(&interop::adopt(&device, &queue).unwrap(), earth().with_substeps(64)).unwrap();
    world.insert_batch(heap(12, 6, 1)).unwrap();
    world.prepare().unwrap();
    for _ in 0..3 {
        let mut encoder = device.create_command_encoder(&Default::default());
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let own =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false });
        encoder.clear_buffer(&own, 0, None);
        encoder.map_buffer_on_submit(&own, wgpu::MapMode::Read, .., |_| std::thread::sleep(Duration::from_millis(20)));
        (0..8).for_each(|_| _ = interop::record_step(&mut world, &mut encoder).unwrap());
        queue.submit([encoder.finish()]);
        std::thread::scope(|scope| {
            (0..3).for_each(|_| drop(scope.spawn(|| device.poll(wgpu::PollType::wait_indefinitely()).unwrap())));
            assert_eq!(world.wait(), Ok(()));
        });
    }
    assert_eq!(world.steps(), 24);
}

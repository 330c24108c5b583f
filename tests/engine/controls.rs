//! The buffers through which a compute pass of the caller's reads a world and drives it.

use glam::Vec3;
use jostle::interop;
use jostle::{BodyStatus, JointDefinition, Settings};

use crate::embedding::read;
use crate::mechanisms::arm;
use crate::support::*;

fn write<T: bytemuck::Pod>(buffer: &interop::wgpu::Buffer, slot: u32, record: T) {
    interop::queue(gpu()).write_buffer(buffer, u64::from(slot) * size_of::<T>() as u64, bytemuck::bytes_of(&record));
}

fn records<const N: usize>(buffer: &interop::wgpu::Buffer) -> Vec<[f32; N]> {
    read(interop::device(gpu()), interop::queue(gpu()), buffer)
}

#[test]
fn buffers_drive_as_calls_do_and_have_their_documented_layout() {
    let [(mut driven, joints), (mut called, _)] =
        [Backend::Gpu, Backend::Cpu].map(|backend| arm(backend, 3, |hinge| hinge.with_spring(300.0, 20.0)));
    assert!(interop::controls(&driven.world).is_none() && interop::keep_controls(&mut called.world, true).is_err());
    interop::keep_controls(&mut driven.world, true).and_then(|()| driven.world.wait()).unwrap();
    let (buffers, tip) = (interop::controls(&driven.world).unwrap(), driven.ids[3]);
    write(buffers.forces, tip.slot(), [0.0f32, 40.0, 0.0, 0.0, 0.0, 0.0, -3.0, 0.0]);
    write(buffers.targets, joints[0].slot(), [0.5f32.to_bits(), 0, 0, 1]);
    write(buffers.targets, joints[1].slot(), [f32::NAN.to_bits(), 0, 0, 1]);
    called.world.set_joint_target(joints[0], 0.5).unwrap();
    for _ in 0..15 {
        called.world.apply_force(tip, [0.0, 40.0, 0.0]).and(called.world.apply_torque(tip, [0.0, 0.0, -3.0])).unwrap();
        called.world.step().unwrap();
    }
    let (end, readings) = (driven.run(15), driven.world.read_joints(&joints).wait().unwrap());
    near_vector(end[3].velocity, called.run(0)[3].velocity, 1e-3);

    let buffers = interop::controls(&driven.world).unwrap();
    for (state, [x, y, z, _, spin @ .., _]) in end.iter().zip(records::<8>(buffers.velocities)) {
        assert_eq!([wide([x, y, z]), wide(spin)], [state.velocity, state.spin]);
    }
    let published = records::<12>(buffers.joints);
    for (joint, record) in readings.iter().zip(&published) {
        let wanted = [&[joint.coordinate, 0.0, 0.0, joint.speed], &joint.force[..], &[joint.effort], &joint.torque];
        assert!(record[..11] == wanted.concat() && record[11].to_bits() != 0, "{record:?} {joint:?}");
    }
    assert_eq!(published[3][11].to_bits(), 0);
}

#[test]
fn orders_wake_sleepers_and_outlast_growth() {
    let mut trial = Backend::Gpu.start(Settings::default(), [floor(), cube(0.5, [0.0, 0.5, 0.0]), cube(0.3, [5.0; 3])]);
    let hinge = JointDefinition::hinge([trial.ids[0], trial.ids[2]], [5.0; 3], Vec3::Y).with_motor(0.0, 1e4);
    let hinge = trial.world.insert_joint(hinge).unwrap();
    interop::keep_controls(&mut trial.world, true).unwrap();
    trial.run(60);
    assert!(
        trial.world.read_states().wait().unwrap().iter().skip(1).all(|(_, state)| state.status == BodyStatus::Asleep)
    );
    let buffers = interop::controls(&trial.world).unwrap();
    write(buffers.forces, 1, [0.0f32, 2.0 * 9810.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    write(buffers.targets, hinge.slot(), [0, 2f32.to_bits(), 0, 2]);
    let epoch = buffers.epoch;
    trial.run(15);
    trial.world.insert_batch(lattice(9, 9, 2.0).map(|point| ball(0.5, point + 50.0))).unwrap();
    let end = trial.run(15);
    assert_ne!(interop::controls(&trial.world).unwrap().epoch, epoch);
    near(end[1].velocity.y, 0.5 * G, 0.03);
    near(end[2].spin.y, 2.0, 1e-3);

    write(interop::controls(&trial.world).unwrap().forces, 1, [f32::NAN; 8]);
    near(trial.run(1)[2].spin.y, 2.0, 1e-3);
    assert_eq!(trial.world.read_state(trial.ids[1]).wait().unwrap().status, BodyStatus::SetAside);
    interop::keep_controls(&mut trial.world, false).unwrap();
    near(trial.run(2)[2].spin.y, 0.0, 1e-3);
}

//! A compute pass of your own balances a thousand poles on carts. Nothing is read back until the end.

use jostle::interop::{self, wgpu};
use jostle::{BodyDefinition, Gpu, JointDefinition, JointId, Settings, Shape, World};

const WORLDS: u32 = 1024;

/// In an empty world, slots are given in order: three bodies and two joints for each numbered world.
const CONTROLLER: &str = "
@group(0) @binding(0) var<storage, read> joints: array<JostleJoint>;
@group(0) @binding(1) var<storage, read_write> forces: array<JostleForce>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) world: vec3<u32>) {
    let rail = joints[2u * world.x];
    let pivot = joints[2u * world.x + 1u];
    let push = 60.0 * pivot.coordinate + 14.0 * pivot.speed + 6.0 * rail.coordinate + 8.0 * rail.speed;
    forces[3u * world.x + 1u].force = vec3(push, 0.0, 0.0);
}";

/// Gives the pole's pivot, whose angle grows as it leans towards x.
fn add_cart(world: &mut World, number: u32) -> jostle::Result<JointId> {
    let spin = 2.0 * number as f32 / WORLDS as f32 - 1.0;
    let pole = BodyDefinition::dynamic(Shape::cuboid([0.02, 0.5, 0.02])).with_position([0.0, 0.5, 0.0]).with_mass(0.1);
    let bodies = [
        BodyDefinition::fixed(Shape::sphere(0.01)),
        BodyDefinition::dynamic(Shape::cube(0.1)).with_mass(1.0),
        pole.with_linear_velocity([0.5 * spin, 0.0, 0.0]).with_angular_velocity([0.0, 0.0, -spin]),
    ];
    let ids = world.insert_batch(bodies.map(|body| body.with_world(number).with_collision_groups(0, 0)))?;
    world.insert_joint(JointDefinition::slider([ids[0], ids[1]], [0.0; 3], [1.0, 0.0, 0.0]))?;
    world.insert_joint(JointDefinition::hinge([ids[1], ids[2]], [0.0; 3], [0.0, 0.0, -1.0]))
}

fn main() -> jostle::Result<()> {
    let gpu = Gpu::new()?;
    let (device, queue) = (interop::device(&gpu), interop::queue(&gpu));
    let mut world = World::new(&gpu, Settings::default())?;
    let pivots: Vec<_> = (0..WORLDS).map(|number| add_cart(&mut world, number)).collect::<Result<_, _>>()?;
    interop::keep_controls(&mut world, true)?;

    let source = wgpu::ShaderSource::Wgsl([interop::CONTROLS_WGSL, CONTROLLER].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("controller"),
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    // No body comes or goes from here on, so the buffers' epoch stays, and one bind group will do.
    let buffers = interop::controls(&world).expect("they are kept");
    let entries = [(0, buffers.joints), (1, buffers.forces)]
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    for _ in 0..300 {
        let mut encoder = device.create_command_encoder(&Default::default());
        interop::record_step(&mut world, &mut encoder)?;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(WORLDS / 64, 1, 1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }

    let worst = world.read_joints(&pivots).wait()?.iter().map(|pivot| pivot.coordinate.abs()).fold(0.0, f32::max);
    println!("After {:.0} s, no pole of {WORLDS} leans by more than {:.3} degrees", world.time(), worst.to_degrees());
    assert!(worst < 0.01);
    Ok(())
}

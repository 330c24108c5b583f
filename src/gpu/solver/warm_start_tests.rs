//! Calls a function of the warm start on the GPU, with input that a scene meets only by rare chance.

use crate::gpu::device::context::Gpu;
use crate::gpu::pipeline::kernels::Kernel;
use crate::gpu::pipeline::source::module;
use crate::gpu::readback::download::{Download, Ring, records};
use crate::model::Result;

const CASES: u64 = 4096;
/// Points along a line at any angle, and a goal that lies up to a million times further off it than they are apart.
const CALLER: &str = "
    @group(0) @binding(99) var<storage, read_write> found: array<vec4<f32>>;
    @compute @workgroup_size(64)
    fn spread_cases(@builtin(global_invocation_id) thread: vec3<u32>) {
        let number = f32(thread.x);
        let line = vec2(cos(number), sin(number));
        let along = vec4(-0.4, 0.4, 0.1, 0.3) * pow(0.3, f32(thread.x % 5u)) + 0.3 * sin(3.0 * number);
        let goal = vec2(-line.y, line.x) * pow(10.0, f32(thread.x % 7u));
        let in_use = vec4(0u, 1u, 2u, 3u) < vec4(2u + thread.x % 3u);
        found[thread.x] = package_solver__1warm_start_spread_spread(along * line.x, along * line.y, in_use, goal);
    }";

#[test]
fn load_is_shared_out_whole_among_points_in_a_line() -> Result<()> {
    let gpu = Gpu::new()?;
    let device = &gpu.0.device;
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &module(device, "spread", &[Kernel::ManifoldWarmStart.plain().source().text, CALLER].concat()),
        entry_point: Some("spread_cases"),
        compilation_options: Default::default(),
        cache: None,
    });
    let found = gpu.buffer("found", 16 * CASES, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)?;
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 99, resource: found.as_entire_binding() }],
    });
    let download = Download::new(&gpu, &mut Ring::default(), vec![(found, 0..16 * CASES)])?;
    let (download, _) = gpu.submit(|encoder| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(CASES as u32 / 64, 1, 1);
        drop(pass);
        download.record(encoder)
    })?;
    gpu.poll(wgpu::PollType::wait_indefinitely())?;
    for shares in records::<[f32; 4]>(&download.parts()?.expect("the GPU is idle")[0]) {
        assert!(shares.iter().all(|&share| share >= 0.0), "{shares:?}");
        assert!((shares.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{shares:?}");
    }
    Ok(())
}

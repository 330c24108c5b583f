//! Jostle inside a winit and wgpu program: on its device, in its encoder, drawn straight from the pose buffer.
//! Give a number of frames as the argument, or close the window.

use std::sync::Arc;
use std::time::Instant;

use glam::camera::rh::{proj::directx, view};
use glam::{Vec3, Vec4, vec3};
use jostle::interop::{self, wgpu};
use jostle::{BodyDefinition, Settings, Shape, StepClock, World};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Draw = Box<dyn FnMut() -> Outcome>;
const CUBES: u32 = 1000;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

fn make_world(device: &wgpu::Device, queue: &wgpu::Queue) -> Outcome<World> {
    let mut world = World::new(&interop::adopt(device, queue)?, Settings::default())?;
    interop::keep_previous_poses(&mut world, true)?;
    // Slots are given out in order, so the cubes have the first.
    world.insert_batch((0..CUBES).map(|index| {
        let cell = Vec3::from([index % 8, index / 64, index / 8 % 8].map(|part| part as f32));
        BodyDefinition::dynamic(Shape::cube(0.5))
            .with_position(1.8 * cell - vec3(6.0, -2.0, 6.0))
            .with_rotation(cell.extend(3.0))
    }))?;
    world.insert(BodyDefinition::fixed(Shape::plane()))?;
    Ok(world)
}

fn make_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl([interop::POSE_WGSL, include_str!("own_renderer.wgsl")].concat().into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let (depth_compare, targets) = (Some(wgpu::CompareFunction::Greater), &[Some(format.into())]);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare,
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// Gives what draws one frame.
fn open(events: &ActiveEventLoop) -> Outcome<Draw> {
    let window = Arc::new(events.create_window(Window::default_attributes().with_resizable(false))?);
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = interop::instance_flags(descriptor.flags);
    let instance = wgpu::Instance::new(descriptor);
    let surface = instance.create_surface(Arc::clone(&window))?;
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let [width, height] = window.inner_size().into();
    let configuration = surface.get_default_config(&adapter, width, height).ok_or("the adapter cannot draw here")?;
    surface.configure(&device, &configuration);
    let pipeline = make_pipeline(&device, configuration.format);
    let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
    let uniforms =
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 80, usage, mapped_at_creation: false });
    let (size, usage) =
        (wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, wgpu::TextureUsages::RENDER_ATTACHMENT);
    let dimension = wgpu::TextureDimension::D2;
    let depth = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format: DEPTH,
        usage,
        view_formats: &[],
    };
    let depth = device.create_texture(&depth).create_view(&Default::default());
    let projection = directx::perspective_infinite_reverse(0.8, width as f32 / height as f32, 0.1);
    let to_clip = projection * view::look_at_mat4(vec3(25.0, 22.0, 35.0), vec3(0.0, 6.0, 0.0), Vec3::Y);

    let (mut world, mut clock, mut last_frame) = (make_world(&device, &queue)?, StepClock::default(), Instant::now());
    Ok(Box::new(move || {
        window.request_redraw();
        let wgpu::CurrentSurfaceTexture::Success(image) = surface.get_current_texture() else {
            surface.configure(&device, &configuration);
            return Ok(());
        };
        // The physics goes into the frame's own encoder, and nothing waits.
        let mut encoder = device.create_command_encoder(&Default::default());
        interop::record_changes(&mut world, &mut encoder)?;
        for _ in 0..clock.advance(std::mem::replace(&mut last_frame, Instant::now()).elapsed(), world.settings()) {
            interop::record_step(&mut world, &mut encoder)?;
        }

        // A bind group can be kept for as long as `poses.epoch` stays the same.
        let poses = interop::poses(&world).ok_or("the world is on a GPU")?;
        let buffers = [&uniforms, poses.previous.unwrap_or(poses.buffer), poses.buffer];
        let entries = &[0, 1, 2]
            .map(|binding| wgpu::BindGroupEntry { binding, resource: buffers[binding as usize].as_entire_binding() });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        queue.write_buffer(&uniforms, 0, bytemuck::bytes_of(&to_clip));
        queue.write_buffer(&uniforms, 64, bytemuck::bytes_of(&Vec4::splat(clock.fraction())));

        let (view, depth_ops) = (&image.texture.create_view(&Default::default()), Some(Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..36, 0..CUBES);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(image);
        Ok(())
    }))
}

/// What draws a frame, and the number of frames left.
struct Game(Option<Draw>, u64);

impl winit::application::ApplicationHandler for Game {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        self.0.get_or_insert_with(|| open(events).expect("the window opens"));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested || self.1 == 0 {
            self.0 = None;
            events.exit();
        } else if let (WindowEvent::RedrawRequested, Some(draw)) = (event, &mut self.0) {
            draw().expect("the frame is drawn");
            self.1 -= 1;
        }
    }
}

fn main() -> Outcome {
    let frames = std::env::args().nth(1).map_or(Ok(u64::MAX), |frames| frames.parse())?;
    Ok(EventLoop::new()?.run_app(&mut Game(None, frames))?)
}

//! Puts a job's dispatches into compute passes.

use super::encode::Encoder;
use super::submissions;
use crate::gpu::layout::buffers::{Buffer, OFFSET_STRIDE};
use crate::gpu::layout::constants::{ROW_WORKGROUPS, WORKGROUP};
use crate::gpu::layout::records::Parameters;
use crate::gpu::pipeline::list::Dispatch;
use crate::gpu::pipeline::sizes::{Size, size_of_dispatch};
use crate::gpu::readback::timing::Timing;
use crate::model::Result;
use crate::platform::waiting::IN_BROWSER;

impl Encoder {
    pub(super) fn dispatch(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        dispatches: &[Dispatch],
        groups: &[wgpu::BindGroup],
        parameters: &Parameters,
        mut timing: Option<&mut Timing>,
        yields: bool,
    ) -> Result<()> {
        let Parameters { slots, ball_capacity, manifold_capacity, time_step, .. } = *parameters;
        let contacts = if time_step > 0.0 { u64::from(ball_capacity) + u64::from(manifold_capacity) } else { 0 };
        let lengths = match () {
            _ if self.is_lent => vec![dispatches.len()],
            _ if yields => vec![1; dispatches.len()],
            _ => submissions::lengths(dispatches, u64::from(slots) + contacts),
        };
        let mut start = 0;
        for length in lengths {
            if start > 0 {
                self.submit_so_far(encoder, yields)?;
            }
            // Timestamps are written at the ends of a pass, so each timed dispatch has its own.
            let pass_length = if timing.is_some() { 1 } else { length };
            for first in (start..start + length).step_by(pass_length) {
                let (dispatches, groups) = (&dispatches[first..][..pass_length], &groups[first..][..pass_length]);
                match &mut timing {
                    Some(timing) => {
                        timing.time(dispatches[0], encoder, |pass| self.fill(pass, dispatches, groups, parameters))
                    }
                    None => {
                        self.fill(&mut encoder.begin_compute_pass(&Default::default()), dispatches, groups, parameters)
                    }
                }?;
            }
            start += length;
        }
        Ok(())
    }

    /// Goes on in a new encoder.
    fn submit_so_far(&mut self, encoder: &mut wgpu::CommandEncoder, yields: bool) -> Result<()> {
        let done = std::mem::replace(encoder, self.gpu.0.device.create_command_encoder(&Default::default())).finish();
        if IN_BROWSER && (yields || !self.held.is_empty()) {
            self.held.push(done);
            return Ok(());
        }
        let submission_index = Some(self.gpu.0.queue.submit([done]));
        if yields { self.gpu.poll(wgpu::PollType::Wait { submission_index, timeout: None }) } else { Ok(()) }
    }

    fn fill(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        dispatches: &[Dispatch],
        groups: &[wgpu::BindGroup],
        parameters: &Parameters,
    ) -> Result<()> {
        for (dispatch, group) in dispatches.iter().zip(groups) {
            let pipeline = self.gpu.pipeline(dispatch.variant)?;
            let has_offset = pipeline.bindings.iter().any(|binding| binding.buffer == Buffer::BatchRound);
            pass.set_pipeline(&pipeline.pipeline);
            pass.set_bind_group(0, group, &[dispatch.iteration * OFFSET_STRIDE][..has_offset.into()]);
            match size_of_dispatch(dispatch, parameters) {
                Size::Indirect(buffer, offset) => pass.dispatch_workgroups_indirect(self.buffers.get(buffer), offset),
                Size::Threads(threads) => {
                    let workgroups = threads.div_ceil(WORKGROUP);
                    pass.dispatch_workgroups(workgroups.min(ROW_WORKGROUPS), workgroups.div_ceil(ROW_WORKGROUPS), 1);
                }
            }
        }
        Ok(())
    }
}

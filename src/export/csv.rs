use std::io::{self, Write};

use crate::{BodyKind, Snapshot, World};

/// Writes a row for each body that is not static: `step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz`.
///
/// `body` is the body's [slot](crate::BodyId::slot). Every number reads back to the bits that it was written from.
#[derive(Debug)]
pub struct CsvWriter<W> {
    output: W,
}

impl<W: Write> CsvWriter<W> {
    /// Writes the header.
    pub fn new(mut output: W) -> io::Result<Self> {
        writeln!(output, "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz")?;
        Ok(Self { output })
    }

    /// Writes the states that were just read from `world`.
    pub fn write(&mut self, world: &World, states: &Snapshot) -> io::Result<()> {
        let moment = format!("{},{:?}", world.steps(), world.steps() as f64 * world.settings().time_step());
        for (id, state) in
            states.iter().filter(|(id, _)| world.definition(*id).is_ok_and(|body| body.kind() != BodyKind::Static))
        {
            // The debug form is the shortest that reads back, with an exponent where that is shorter.
            let [x, y, z] = state.precise_position;
            write!(self.output, "{moment},{},{x:?},{y:?},{z:?}", id.slot())?;
            for value in state.rotation.into_iter().chain(state.linear_velocity).chain(state.angular_velocity) {
                write!(self.output, ",{value:?}")?;
            }
            writeln!(self.output)?;
        }
        Ok(())
    }

    /// Gives back what it wrote to.
    pub fn into_inner(self) -> W {
        self.output
    }
}

//! The character mover.

use jostle::{Character, CharacterDefinition};
use pyo3::prelude::*;

use crate::arrays::bits;
use crate::device::Guarded;
use crate::engine::Engine;
use crate::errors::Outcome;

#[pyclass(frozen, module = "jostle._engine")]
pub struct Walker(Guarded<Character>);

#[pymethods]
impl Walker {
    /// `limits` are the height of a step, the steepest slope, the heaviest body pushed, the mass and the strength.
    #[new]
    fn new(
        py: Python<'_>,
        engine: &Engine,
        size: [f32; 2],
        position: [f32; 3],
        number: u32,
        limits: [Option<f32>; 5],
    ) -> Outcome<Self> {
        let mut definition = CharacterDefinition::new(size[0], size[1]).with_position(position).with_world(number);
        let setters = [
            CharacterDefinition::with_step_height,
            CharacterDefinition::with_steepest_slope,
            CharacterDefinition::with_heaviest_pushed,
            CharacterDefinition::with_mass,
            CharacterDefinition::with_strength,
        ];
        for (limit, set) in limits.into_iter().zip(setters) {
            definition = limit.into_iter().fold(definition, set);
        }
        engine.with_world(py, |world| Ok(Self(Guarded::new(Character::new(world, definition)?, false))))
    }

    #[staticmethod]
    fn all_in(py: Python<'_>, engine: &Engine) -> Outcome<Vec<Self>> {
        let guarded = |character| Self(Guarded::new(character, false));
        engine.with_world(py, |world| Ok(Character::all_in(world)?.into_iter().map(guarded).collect()))
    }

    /// Its body, its position, and the body that it stands on.
    fn state(&self, py: Python<'_>) -> Outcome<(i64, [f64; 3], Option<i64>)> {
        self.0.with(py, |own| Ok((bits(own.body()), own.position(), own.ground().map(|ground| bits(ground.0)))))
    }

    fn walk(&self, py: Python<'_>, engine: &Engine, velocity: [f32; 3]) -> Outcome {
        engine.with_world(py, |world| self.0.lend(|own| Ok(own.walk(world, velocity)?)))
    }

    fn place(&self, py: Python<'_>, engine: &Engine, position: [f64; 3]) -> Outcome {
        engine.with_world(py, |world| self.0.lend(|own| Ok(own.place(world, position)?)))
    }

    fn jump(&self, py: Python<'_>, speed: f32) -> Outcome {
        self.0.with(py, |own| Ok(own.jump(speed)?))
    }
}

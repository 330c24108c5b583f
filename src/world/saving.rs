//! Saving and resuming a world. `src/saved` has the file.

use std::io::{self, Write};
use std::path::Path;

use glam::{DVec3, Vec3};

use super::World;
use super::backend::Backend;
use super::events::Touch;
use super::inputs::StepInputs;
use super::slots::Slots;
use crate::gpu::Gpu;
use crate::model::tuning::WORLD_LIMIT;
use crate::model::{
    BodyDefinition, BodyId, Edit, Edited, Error, Field, JointEdit, JointId, Push, RawState, RawWorld, Result, Shape,
    status,
};
use crate::platform::atomic_file::AtomicFile;
use crate::platform::waiting::in_place;
use crate::saved;
use crate::saved::{ShapeTable, damaged, newest, sparse, value_at};

fn converted<T, U: From<T>>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}

fn failure(action: impl std::fmt::Display) -> impl Fn(io::Error) -> Error {
    move |error| Error::Io { kind: error.kind(), message: format!("cannot {action}: {error}") }
}

impl World {
    /// Writes the whole world to a file, which is replaced only once the new one is complete. It waits for the GPU.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let (bytes, path) = (self.to_bytes()?, path.as_ref());
        let write = |mut file: AtomicFile| file.write_all(&bytes).and_then(|()| file.commit());
        AtomicFile::create(path).and_then(write).map_err(failure(format_args!("write {}", path.display())))
    }

    /// Opens a saved world on a GPU, or with `None` on the reference. On the adapter and driver that saved it, it goes
    /// on with the same bits as if it had never stopped. Ids stay good, and events that were not taken are gone.
    pub fn resume(gpu: Option<&Gpu>, path: impl AsRef<Path>) -> Result<Self> {
        let (path, read) = (path.as_ref(), |path| std::fs::File::open(path).and_then(saved::read));
        Self::from_bytes(gpu, &read(path).map_err(failure(format_args!("read {}", path.display())))?)
    }

    /// What [`save`](Self::save) would write. It waits for the GPU.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        in_place(self.to_bytes_async())
    }

    /// As [`to_bytes`](Self::to_bytes), [for a browser](crate).
    pub async fn to_bytes_async(&mut self) -> Result<Vec<u8>> {
        let raw = self.backend.raw().await?;
        self.take_in_outcomes();
        self.take_back_inputs();
        let wall_maps = self.saved_wall_maps().await?;
        saved::encode(&self.saved(raw, wall_maps)).map_err(failure("encode the world"))
    }

    /// As [`resume`](Self::resume), from memory.
    pub fn from_bytes(gpu: Option<&Gpu>, bytes: &[u8]) -> Result<Self> {
        Self::from_saved(gpu, saved::decode(bytes)?).map_err(|error| match error {
            Error::InvalidValue { .. } | Error::UnknownBody(_) => damaged(error),
            other => other,
        })
    }

    /// Bytes of the caller's own, which are saved and resumed with the world.
    pub fn note(&self) -> &[u8] {
        &self.note
    }

    /// Sets the [note](Self::note).
    pub fn set_note(&mut self, note: impl Into<Vec<u8>>) {
        self.note = note.into();
    }

    async fn saved_wall_maps(&mut self) -> Result<Vec<newest::WallMap>> {
        let mut maps = Vec::new();
        for (id, start) in self.wall_maps.clone() {
            let sums = self.wall_sums(id)?.await?;
            maps.push(newest::WallMap { body: id.to_bits(), start, sums });
        }
        Ok(maps)
    }

    fn saved(&self, raw: RawWorld, wall_maps: Vec<newest::WallMap>) -> newest::World {
        let mut shapes = ShapeTable::default();
        let definitions = newest::Definitions {
            settings: (&self.settings).into(),
            epoch: self.epoch,
            bodies: self.bodies.map(|body| newest::Body::new(body, &mut shapes)),
            joints: self.joints.map(newest::Joint::new),
            shapes: shapes.shapes,
        };
        let touch =
            |(bodies, &Touch { is_sensed, has_events, point, normal, forces, torques: _ }): (&[BodyId; 2], _)| {
                let (point, normal, forces) = (point.into(), normal.into(), forces.map(Into::into));
                newest::Touch { bodies: bodies.map(BodyId::to_bits), is_sensed, has_events, point, normal, forces }
            };
        newest::World {
            definitions,
            body_extras: sparse(self.bodies.iter().map(|(slot, _, body)| (slot, body.into()))),
            joint_extras: sparse(self.joints.iter().map(|(slot, _, joint)| (slot, joint.into()))),
            joint_loads: sparse((0..).zip(raw.joints.iter().map(|joint| [joint.axial[1], joint.axial[2]]))),
            links: sparse(self.bodies.iter().map(|(slot, _, body)| (slot, body.into()))),
            axes: sparse(
                self.joints
                    .iter()
                    .map(|(slot, _, joint)| (slot, newest::Axis::new(joint, raw.joints[slot as usize].rate))),
            ),
            hits: self.event_log.hits.saved(),
            steps: raw.steps,
            states: converted(raw.states),
            joint_states: converted(raw.joints),
            contacts: converted(raw.contacts),
            orders: (&self.inputs).into(),
            touches: self.event_log.touches.iter().map(touch).collect(),
            note: self.note.clone(),
            serials: self.serials.to_vec(),
            next_serial: self.next_serial,
            run: self.run.clone(),
            overlap_limit: self.settings.overlap_limit(),
            max_substeps: self.settings.max_substeps(),
            overlap_watch: self.overlap_watch.into(),
            more_settings: (&self.settings).into(),
            solids: shapes.solids,
            entries: self.bodies.entries().map(|(_, body)| body.as_ref()?.entry.0).collect(),
            movers: self.movers.iter().map(|(id, &start)| (id.to_bits(), start)).collect(),
            wall_maps,
            looks: newest::Looks::new(self.bodies.iter().map(|(slot, _, body)| (slot, body))),
            fields: self.fields.iter().map(Into::into).collect(),
            characters: self.characters.iter().map(|(id, character)| (id.to_bits(), character.clone())).collect(),
            touch_torques: sparse(
                (0..).zip(self.event_log.touches.values().map(|touch| touch.torques.map(Into::into))),
            ),
        }
    }

    fn from_saved(gpu: Option<&Gpu>, saved: newest::World) -> Result<Self> {
        check_indices(&saved)?;
        let newest::Definitions { settings, epoch, shapes, bodies, joints } = saved.definitions;
        let (mut world, shapes) = (
            Self::new(gpu, settings.with(saved.overlap_limit, saved.max_substeps, saved.more_settings))?,
            ShapeTable::restore(shapes, &saved.solids)?,
        );
        let dress = saved.looks.restore()?;
        let body = |(slot, (generation, body)): (u32, (u32, Option<newest::Body>))| {
            let entry = saved.entries.get(slot as usize).copied().flatten();
            let extras = (value_at(&saved.body_extras, slot), value_at(&saved.links, slot));
            Ok((generation, body.map(|body| dress(slot, body.definition(extras, entry, &shapes)?)).transpose()?))
        };
        world.bodies = Slots::from_entries((0..).zip(bodies).map(body).collect::<Result<_>>()?);
        let joint = |(slot, (generation, joint)): (u32, (u32, Option<newest::Joint>))| {
            let joint = joint.map(|joint| joint.definition(value_at(&saved.joint_extras, slot), generation));
            (generation, joint.map(|joint| value_at(&saved.axes, slot).add_to(joint)))
        };
        world.joints = Slots::from_entries((0..).zip(joints).map(joint).collect());
        world.bodies().try_for_each(|(_, body)| world.settings.periods().admit(body))?;
        world.joints().try_for_each(|(_, joint)| world.check_joint(joint))?;
        let can_lead = |leader: &(JointId, f32)| world.joint_definition(leader.0).is_ok_and(|joint| joint.is_axial());
        if !world.joints().flat_map(|(_, joint)| joint.leaders()).all(can_lead) {
            return Err(damaged("a coupling has no leader"));
        }
        let with_loads = |(slot, state): (u32, newest::JointState)| {
            state.with_loads(value_at(&saved.joint_loads, slot), value_at(&saved.axes, slot).rate)
        };
        world.restore(&RawWorld {
            steps: saved.steps,
            states: converted(saved.states),
            joints: (0..).zip(saved.joint_states).map(with_loads).collect(),
            contacts: converted(saved.contacts),
        })?;

        for (index, newest::Touch { bodies, is_sensed, has_events, point, normal, forces }) in (0..).zip(saved.touches)
        {
            let torques = value_at(&saved.touch_torques, index).map(Vec3::from);
            let (point, normal, forces) = (point.into(), normal.into(), forces.map(Vec3::from));
            world
                .event_log
                .touches
                .insert(bodies.map(BodyId::from_bits), Touch { is_sensed, has_events, point, normal, forces, torques });
        }
        for newest::WallMap { body, start, sums } in saved.wall_maps {
            world.put_wall_map(BodyId::from_bits(body), start, sums)?;
        }
        world.movers = saved.movers.into_iter().map(|(body, start)| (BodyId::from_bits(body), start)).collect();
        world.characters = saved.characters.into_iter().map(|(body, own)| (BodyId::from_bits(body), own)).collect();
        world.fields = saved.fields.into_iter().map(newest::Field::field).collect::<Result<_>>()?;
        world.event_log.hits = saved.hits.into();
        (world.inputs, world.epoch, world.note, world.run) = (saved.orders.into(), epoch, saved.note, saved.run);
        (world.serials, world.next_serial, world.overlap_watch) =
            (saved.serials.into(), saved.next_serial, saved.overlap_watch.into());
        Ok(world)
    }

    fn restore(&mut self, raw: &RawWorld) -> Result<()> {
        self.backend
            .on_gpu(|world| world.reserve(raw.states.len() as u64, self.bodies.iter().map(|(.., body)| &body.shape)))?;
        self.backend.on_gpu(|world| world.reserve_joints(raw.joints.len() as u64))?;
        // An empty slot may still have an island to wake.
        let nobody = BodyDefinition::fixed(Shape::sphere(1.0));
        for ((slot, (generation, body)), state) in (0..).zip(self.bodies.entries()).zip(&raw.states) {
            let edited =
                Edited { id: BodyId { slot, generation: *generation }, definition: body.as_ref().unwrap_or(&nobody) };
            self.backend.count(edited, body.is_some().into());
            self.backend.edit(edited, &Edit::Restore(Box::new(*state)));
        }
        for (slot, generation, joint) in self.joints.iter() {
            let (id, state) = (JointId { slot, generation }, raw.joints[slot as usize]);
            self.attached.extend(joint.bodies.map(|body| (body.slot, id)));
            self.followers.extend(joint.leaders().iter().map(|leader| (leader.0, id)));
            self.event_log.joints.insert(id, (state.is_broken, raw.steps));
            self.backend.count_joint((slot, joint), 1);
            self.backend.edit_joint((slot, joint), &JointEdit::Restore(Box::new(state)));
        }
        match &mut self.backend {
            Backend::Gpu(world) => return world.restore(raw),
            Backend::Cpu(world) => world.restore(raw),
        }
        Ok(())
    }
}

impl From<&StepInputs> for newest::StepInputs {
    fn from(StepInputs { pushes, aiming, arrived }: &StepInputs) -> Self {
        let push =
            |(&slot, &Push { force, torque, levered, point })| (slot, [force, torque, levered, point].map(Into::into));
        let [aiming, arrived] = [aiming, arrived].map(|ids| ids.iter().map(|id| id.to_bits()).collect());
        Self { pushes: pushes.iter().map(push).collect(), aiming, arrived }
    }
}

impl From<newest::StepInputs> for StepInputs {
    fn from(newest::StepInputs { pushes, aiming, arrived }: newest::StepInputs) -> Self {
        let push = |[force, torque, levered, point]: [DVec3; 4]| Push { force, torque, levered, point };
        let [aiming, arrived] = [aiming, arrived].map(|ids| ids.into_iter().map(BodyId::from_bits).collect());
        Self {
            pushes: pushes.into_iter().map(|(slot, parts)| (slot, push(parts.map(DVec3::from)))).collect(),
            aiming,
            arrived,
        }
    }
}

/// A checksum shows accidents, but anyone can make one match. No index may lead outside its list.
fn check_indices(saved: &newest::World) -> Result<()> {
    let newest::Definitions { bodies, joints, .. } = &saved.definitions;
    let is_slot = |slot: u32| (slot as usize) < bodies.len();
    let fits = |(&state, (generation, body)): (&newest::State, &(u32, Option<newest::Body>))| {
        let state = RawState::from(state);
        let is_placed = state.pose().position.abs().max_element() <= 2.0 * WORLD_LIMIT;
        let is_whole = is_placed && (state.pose().rotation.length() - 1.0).abs() < 1e-3 && *generation < u32::MAX;
        let has_island = state.island as usize <= bodies.len() && (state.status != status::ASLEEP || state.island != 0);
        has_island
            && state.need.is_sound()
            && state.rest.drift.as_flattened().iter().all(|part| part.abs() <= 1.001)
            && state.status <= status::SET_ASIDE
            && if body.is_some() { is_whole && state.status != status::EMPTY } else { state.status == status::EMPTY }
    };
    let has_state = |(slot, (generation, joint)): (usize, &(u32, Option<newest::Joint>))| {
        joint.is_none() || (slot < saved.joint_states.len() && *generation < u32::MAX)
    };
    let is_sound = bodies.len() <= World::MAX_BODIES
        && saved.fields.len() <= Field::MAX_FIELDS
        && saved.steps.max(saved.next_serial) < u64::MAX / 2
        && [saved.states.len(), saved.serials.len()] == [bodies.len(); 2]
        && saved.states.iter().zip(bodies).all(fits)
        && joints.iter().enumerate().all(has_state)
        && saved.contacts.iter().flat_map(|contact| contact.slots).all(is_slot)
        && saved.orders.pushes.iter().all(|push| is_slot(push.0));
    if is_sound { Ok(()) } else { Err(damaged("its parts do not fit together")) }
}

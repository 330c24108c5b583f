//! Saved worlds. `docs/saved-worlds.md` gives the layout.

use std::io::{self, Read, Write};
use std::path::Path;

use borsh::{BorshDeserialize, BorshSerialize};
use glam::{DVec3, Vec3};

use super::events::Touch;
use super::slots::Slots;
use super::stored::{ShapeTable, StoredBody, StoredJoint, StoredSettings, damaged};
use super::{Backend, World};
use crate::atomic_file::AtomicFile;
use crate::gpu::Gpu;
use crate::model::{
    BodyDefinition, BodyId, Edit, Edited, Error, JointEdit, JointId, Push, RawWorld, Result, Shape, status,
};

const MAGIC: &[u8; 8] = b"JOSTLE\r\n";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;

#[derive(BorshSerialize, BorshDeserialize)]
struct Contents {
    settings: StoredSettings,
    epoch: (f64, u64),
    shapes: ShapeTable,
    /// By slot, with its generation.
    bodies: Vec<(u32, Option<StoredBody>)>,
    joints: Vec<(u32, Option<StoredJoint>)>,
    raw: RawWorld,
    /// By slot: the force, the torque, the force at a point, and that point.
    pushes: Vec<(u32, [[f64; 3]; 4])>,
    aiming: Vec<u64>,
    arrived: Vec<u64>,
    touches: Vec<StoredTouch>,
    note: Vec<u8>,
}

/// The bodies; whether it is a sensor's and whether it has events; the point, the normal and the two forces.
type StoredTouch = ([u64; 2], [bool; 2], [[f32; 3]; 4]);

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
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let mut read = |mut file: std::fs::File| -> io::Result<()> {
            // Only as much is read as the header speaks of, so that a huge file of another kind is refused at once.
            (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
            file.take(header(&bytes).map_or(0, |(length, _)| length.saturating_add(1)))
                .read_to_end(&mut bytes)
                .map(drop)
        };
        std::fs::File::open(path).and_then(&mut read).map_err(failure(format_args!("read {}", path.display())))?;
        Self::from_bytes(gpu, &bytes)
    }

    /// What [`save`](Self::save) would write. It waits for the GPU.
    pub fn to_bytes(&mut self) -> Result<Vec<u8>> {
        let raw = match &mut self.backend {
            Backend::Gpu(world) => world.raw()?,
            Backend::Cpu(world) => world.raw(),
        };
        self.take_in_news();
        let mut shapes = ShapeTable::default();
        let touch = |(bodies, touch): (&[BodyId; 2], &Touch)| {
            (
                bodies.map(BodyId::to_bits),
                [touch.is_sensed, touch.has_events],
                [touch.point, touch.normal, touch.forces[0], touch.forces[1]].map(Into::into),
            )
        };
        let contents = Contents {
            settings: StoredSettings::new(&self.settings),
            epoch: self.epoch,
            bodies: self
                .bodies
                .entries
                .iter()
                .map(|(generation, body)| (*generation, body.as_ref().map(|body| StoredBody::new(body, &mut shapes))))
                .collect(),
            shapes,
            joints: self
                .joints
                .entries
                .iter()
                .map(|(generation, joint)| (*generation, joint.as_ref().map(StoredJoint::new)))
                .collect(),
            raw,
            pushes: self
                .pushes
                .iter()
                .map(|(&slot, push)| (slot, [push.force, push.torque, push.levered, push.point].map(Into::into)))
                .collect(),
            aiming: self.aiming.iter().map(|id| id.to_bits()).collect(),
            arrived: self.arrived.iter().map(|id| id.to_bits()).collect(),
            touches: self.journal.touches.iter().map(touch).collect(),
            note: self.note.clone(),
        };
        let body = borsh::to_vec(&contents).map_err(failure("encode the world"))?;
        Ok([
            MAGIC,
            &VERSION.to_le_bytes()[..],
            &crc32fast::hash(&body).to_le_bytes(),
            &(body.len() as u64).to_le_bytes(),
            &body,
        ]
        .concat())
    }

    /// As [`resume`](Self::resume), from memory.
    pub fn from_bytes(gpu: Option<&Gpu>, bytes: &[u8]) -> Result<Self> {
        let ((length, checksum), body) = (header(bytes)?, &bytes[HEADER_BYTES..]);
        if (body.len() as u64) < length {
            return Err(Error::SavedWorld(format!("it is cut short, at {} of {length} bytes", body.len())));
        }
        if body.len() as u64 > length || crc32fast::hash(body) != checksum {
            return Err(damaged("its checksum does not match"));
        }
        let contents = borsh::from_slice(body).map_err(|error| damaged(&error.to_string()))?;
        Self::from_contents(gpu, contents).map_err(|error| match error {
            Error::InvalidValue { .. } | Error::UnknownBody(_) => damaged(&error.to_string()),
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

    fn from_contents(gpu: Option<&Gpu>, contents: Contents) -> Result<Self> {
        check_indices(&contents)?;
        let (mut world, shapes) = (Self::on(gpu, contents.settings.settings())?, contents.shapes.shapes()?);
        let bodies = contents
            .bodies
            .into_iter()
            .map(|(generation, body)| Ok((generation, body.map(|body| body.definition(&shapes)).transpose()?)));
        world.bodies = Slots::from_entries(bodies.collect::<Result<_>>()?);
        let joints = contents
            .joints
            .into_iter()
            .map(|(generation, joint)| Ok((generation, joint.map(|joint| joint.definition(generation)).transpose()?)));
        world.joints = Slots::from_entries(joints.collect::<Result<_>>()?);
        world.joints().try_for_each(|(_, joint)| world.check_joint(joint))?;
        world.restore(&contents.raw)?;

        let push = |[force, torque, levered, point]: [DVec3; 4]| Push { force, torque, levered, point };
        world.pushes = contents.pushes.into_iter().map(|(slot, parts)| (slot, push(parts.map(DVec3::from)))).collect();
        [world.aiming, world.arrived] =
            [contents.aiming, contents.arrived].map(|ids| ids.into_iter().map(BodyId::from_bits).collect());
        for (bodies, [is_sensed, has_events], vectors) in contents.touches {
            let [point, normal, pressing, rubbing] = vectors.map(Vec3::from);
            let touch = Touch { is_sensed, has_events, point, normal, forces: [pressing, rubbing] };
            world.journal.touches.insert(bodies.map(BodyId::from_bits), touch);
        }
        (world.epoch, world.note) = (contents.epoch, contents.note);
        Ok(world)
    }

    fn restore(&mut self, raw: &RawWorld) -> Result<()> {
        self.backend.on_gpu(|world| {
            world.reserve(raw.states.len() as u64, self.bodies.iter().map(|(.., body)| body.shape()))
        })?;
        self.backend.on_gpu(|world| world.reserve_joints(raw.joints.len() as u64))?;
        // An empty slot may still have an island to wake.
        let nobody = BodyDefinition::fixed(Shape::sphere(1.0));
        for ((slot, (generation, body)), state) in (0..).zip(&self.bodies.entries).zip(&raw.states) {
            let edited =
                Edited { id: BodyId { slot, generation: *generation }, definition: body.as_ref().unwrap_or(&nobody) };
            self.backend.count(edited, body.is_some().into());
            self.backend.edit(edited, &Edit::Restore(Box::new(*state)));
        }
        for (slot, generation, joint) in self.joints.iter() {
            let (id, state) = (JointId { slot, generation }, raw.joints[slot as usize]);
            self.attached.extend(joint.bodies.map(|body| (body.slot, id)));
            self.journal.joints.insert(id, (state.is_broken, raw.steps));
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

/// The length of what follows the header, and its checksum.
fn header(bytes: &[u8]) -> Result<(u64, u32)> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(Error::SavedWorld("it does not begin as one".into()));
    }
    let fields =
        bytes.get(MAGIC.len()..HEADER_BYTES).and_then(|fields| borsh::from_slice::<(u32, u32, u64)>(fields).ok());
    match fields.ok_or_else(|| Error::SavedWorld(format!("it is cut short, at {} bytes", bytes.len())))? {
        (VERSION, checksum, length) => Ok((length, checksum)),
        (0, ..) => Err(damaged("its version is 0")),
        (version, ..) => Err(Error::SavedWorld(format!(
            "it is version {version}, from a newer release; this one reads version {VERSION}"
        ))),
    }
}

/// A checksum shows accidents, but anyone can make one match. No index may lead outside its list.
fn check_indices(Contents { bodies, joints, raw, pushes, .. }: &Contents) -> Result<()> {
    let is_slot = |slot: u32| (slot as usize) < bodies.len();
    let fits = |(state, (generation, body)): (&crate::model::RawState, &(u32, Option<StoredBody>))| {
        let is_placed = state.pose().position.abs().max_element() <= 2.0 * crate::model::tuning::WORLD_LIMIT;
        let is_whole = is_placed && (state.pose().rotation.length() - 1.0).abs() < 1e-3 && *generation < u32::MAX;
        let has_island = state.island as usize <= bodies.len() && (state.status != status::ASLEEP || state.island != 0);
        has_island
            && state.status <= status::SET_ASIDE
            && if body.is_some() { is_whole && state.status != status::EMPTY } else { state.status == status::EMPTY }
    };
    let is_sound = bodies.len() <= World::MAX_BODIES
        && raw.steps < u64::MAX / 2
        && raw.states.len() == bodies.len()
        && raw.states.iter().zip(bodies).all(fits)
        && joints
            .iter()
            .enumerate()
            .all(|(slot, (generation, joint))| joint.is_none() || (slot < raw.joints.len() && *generation < u32::MAX))
        && raw.contacts.iter().flat_map(|contact| contact.slots).all(is_slot)
        && pushes.iter().all(|push| is_slot(push.0));
    if is_sound { Ok(()) } else { Err(damaged("its parts do not fit together")) }
}

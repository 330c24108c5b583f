//! Reading, making and changing bodies, a column at a time.

use jostle::internals::entries;
use jostle::{Blast, BodyDefinition, BodyId, BodyKind, BodyStatus, Change, Shape, World};
use pyo3::prelude::*;

use crate::arrays::{Column, Ids, NONE, Rows, Table, bits, body_ids, table, unknown};
use crate::engine::Engine;
use crate::errors::{Failure, Outcome};

/// Keys, each with a row for each body.
type Keys = Vec<(String, Rows)>;

fn with_size(shape: &Shape, key: &str, rows: &Rows, row: usize) -> Outcome<Shape> {
    let number = rows.number(row, 0);
    Ok(match (key, shape) {
        ("radius", Shape::Sphere { .. }) => Shape::sphere(number),
        ("radius", &Shape::Capsule { half_height, .. }) => Shape::capsule(number, half_height),
        ("radius", &Shape::Cylinder { half_height, .. }) => Shape::cylinder(number, half_height),
        ("half_height", &Shape::Capsule { radius, .. }) => Shape::capsule(radius, number),
        ("half_height", &Shape::Cylinder { radius, .. }) => Shape::cylinder(radius, number),
        ("half_extents", Shape::Box { .. }) => Shape::cuboid(rows.at(row, 0)),
        _ => return Err(Failure::value(format!("`{key}` does not apply to this shape"))),
    })
}

fn with_key(body: BodyDefinition, key: &str, rows: &Rows, row: usize) -> Outcome<BodyDefinition> {
    let (number, [whole]) = (rows.number(row, 0), rows.precise(row, 0));
    Ok(match key {
        "radius" | "half_height" | "half_extents" => {
            let shape = with_size(body.shape(), key, rows, row)?;
            body.with_shape(shape)
        }
        "position" => body.with_precise_position(rows.precise::<3>(row, 0)),
        "rotation" => body.with_rotation(rows.at::<4>(row, 0)),
        "linear_velocity" => body.with_linear_velocity(rows.at::<3>(row, 0)),
        "angular_velocity" => body.with_angular_velocity(rows.at::<3>(row, 0)),
        "surface_velocity" => body.with_surface_velocity(rows.at::<3>(row, 0)),
        "inertia" => body.with_inertia(rows.at::<3>(row, 0)),
        "lock_rotation" => body.with_lock_rotation(rows.at::<3>(row, 0).map(|lock| lock != 0.0)),
        "centre_of_mass" => body.with_centre_of_mass(rows.at::<3>(row, 0)),
        "colour" => body.with_colour(rows.at::<3>(row, 0).map(|channel| channel as u8)),
        "density" => body.with_density(number),
        "mass" => body.with_mass(number),
        "friction" => body.with_friction(number),
        "restitution" => body.with_restitution(number),
        "rolling_friction" => body.with_rolling_friction(number),
        "linear_damping" => body.with_linear_damping(number),
        "angular_damping" => body.with_angular_damping(number),
        "gravity_scale" => body.with_gravity_scale(number),
        "world" => body.with_world(whole as u32),
        // Two halves, as a double cannot hold 64 bits.
        "tag" => body.with_tag((whole as u64) << 32 | rows.precise::<1>(row, 1)[0] as u64),
        "groups" => body.clone().with_collision_groups(whole as u32, body.collides_with()),
        "collides_with" => body.clone().with_collision_groups(body.groups(), whole as u32),
        "sensor" => body.with_sensor(number != 0.0),
        "contact_events" => body.with_contact_events(number != 0.0),
        "contact_force" => body.with_contact_force(number != 0.0),
        "hit_speed" => body.with_hit_events(number),
        _ => return unknown("key", key),
    })
}

fn with_keys(body: &BodyDefinition, keys: &Keys, row: usize) -> Outcome<BodyDefinition> {
    let body = keys.iter().try_fold(body.clone(), |body, (key, rows)| with_key(body, key, rows, row))?;
    body.validate().map_err(|error| Failure::value(format!("row {row}: {error}")))?;
    Ok(body)
}

/// For its shape and its look.
pub fn one_body(json: &str, world: &World) -> Outcome<BodyDefinition> {
    let bodies: Result<[_; 1], _> = entries::bodies(json, world.settings().up())?.0.try_into();
    bodies.map(|[body]| body).map_err(|_| Failure::value("`shape` must describe one shape"))
}

fn bits_of(ids: &[BodyId]) -> Column {
    ids.iter().copied().map(bits).collect::<Vec<_>>().into()
}

#[pymethods]
impl Engine {
    /// By number.
    fn ids(&self, py: Python<'_>, with_static: bool) -> Outcome<Column> {
        self.0.with(py, |state| {
            let all = with_static.then(|| {
                let mut all: Vec<_> = state.run.world.bodies().map(|(id, _)| id).collect();
                all.sort_by_key(|&id| state.run.number(id));
                all
            });
            Ok(bits_of(&state.or_moving(all)))
        })
    }

    /// Each name, and those of its bodies that are left.
    fn names(&self, py: Python<'_>) -> Outcome<Vec<(String, Column)>> {
        self.0.with(py, |state| {
            let left = |(name, mut ids): (&str, Vec<BodyId>)| {
                ids.retain(|&id| state.run.world.contains(id));
                (name.to_owned(), bits_of(&ids))
            };
            Ok(state.run.names().map(left).collect())
        })
    }

    fn read(&self, py: Python<'_>, column: &str, ids: Option<Ids<'_>>) -> Outcome<Column> {
        let ids = ids.as_ref().map(body_ids);
        self.0.with(py, |state| {
            let (ids, world) = (state.or_moving(ids), &mut state.run.world);
            Ok(match column {
                "positions" => world.read_column(&ids, |state| state.precise_position).wait()?.into(),
                "rotations" => world.read_column(&ids, |state| state.rotation).wait()?.into(),
                "linear_velocities" => world.read_column(&ids, |state| state.linear_velocity).wait()?.into(),
                "angular_velocities" => world.read_column(&ids, |state| state.angular_velocity).wait()?.into(),
                _ => return unknown("column", column),
            })
        })
    }

    fn states(&self, py: Python<'_>, ids: Option<Ids<'_>>) -> Outcome<Table> {
        let ids = ids.as_ref().map(body_ids);
        self.0.with(py, |state| {
            let ids = state.or_moving(ids);
            let mut states = table!(body in state.run.world.read_column(&ids, |body| *body).wait()? =>
                positions: body.precise_position,
                rotations: body.rotation,
                linear_velocities: body.linear_velocity,
                angular_velocities: body.angular_velocity,
                asleep: body.status == BodyStatus::Asleep,
                set_aside: body.status == BodyStatus::SetAside,
            );
            states.0.push(("ids", bits_of(&ids)));
            Ok(states)
        })
    }

    fn properties(&self, py: Python<'_>, ids: Option<Ids<'_>>) -> Outcome<Table> {
        let ids = ids.as_ref().map(body_ids);
        self.0.with(py, |state| {
            let (ids, run) = (state.or_moving(ids), &state.run);
            let bodies = ids.iter().map(|&id| Ok((id, run.world.definition(id)?))).collect::<Outcome<Vec<_>>>()?;
            Ok(table!(body in bodies =>
                ids: bits(body.0),
                numbers: run.number(body.0) as i64,
                entries: run.entry(body.0).map_or(NONE, |entry| entry as i64),
                worlds: i64::from(body.1.world()),
                tags: body.1.tag(),
                dynamic: body.1.kind() == BodyKind::Dynamic,
                masses: body.1.mass(),
                radii: body.1.shape().outer_radius(),
                frictions: body.1.friction(),
                restitutions: body.1.restitution(),
            ))
        })
    }

    /// The bodies of an entry, or with `count` so many copies of its one body. It gives their ids, and warnings.
    fn add_bodies(
        &self,
        py: Python<'_>,
        json: &str,
        count: Option<usize>,
        keys: Keys,
    ) -> Outcome<(Column, Vec<String>)> {
        self.with_world(py, |world| {
            let (mut bodies, welds, warnings) = entries::bodies(json, world.settings().up())?;
            match (count, &bodies[..]) {
                (Some(count), _) if count > World::MAX_BODIES => {
                    let limit = World::MAX_BODIES;
                    return Err(Failure::value(format!("{count} bodies are more than the limit of {limit}")));
                }
                (Some(count), [one]) => {
                    bodies = (0..count).map(|row| with_keys(one, &keys, row)).collect::<Outcome<_>>()?
                }
                (Some(_), _) => {
                    return Err(Failure::value("arrays cannot be given with `grid`, `fill`, `table` or `fracture`"));
                }
                (None, _) => bodies = bodies.iter().map(|body| with_keys(body, &keys, 0)).collect::<Outcome<_>>()?,
            }
            let ids = world.insert_batch(bodies)?;
            if let Err(error) =
                welds.into_iter().try_for_each(|weld| world.insert_joint(entries::between(weld, &ids)).map(drop))
            {
                return Ok(world.remove_batch(ids).and(Err(error))?);
            }
            Ok((bits_of(&ids), warnings.iter().map(ToString::to_string).collect()))
        })
    }

    fn modify_bodies(&self, py: Python<'_>, ids: Ids<'_>, keys: Keys) -> Outcome {
        let ids = body_ids(&ids);
        self.with_world(py, |world| {
            let changed = |(row, &id): (usize, &BodyId)| with_keys(world.definition(id)?, &keys, row);
            let bodies = ids.iter().enumerate().map(changed).collect::<Outcome<Vec<_>>>()?;
            // The keys go on the definition that `modify` hands over, which so learns that a pose was given.
            let modify =
                |(row, (&id, checked))| world.modify(id, |body| with_keys(&body, &keys, row).unwrap_or(checked));
            Ok(ids.iter().zip(bodies).enumerate().try_for_each(modify)?)
        })
    }

    /// Gives the bodies the shape and the look of an entry.
    fn reshape(&self, py: Python<'_>, ids: Ids<'_>, json: &str) -> Outcome {
        let ids = body_ids(&ids);
        self.with_world(py, |world| {
            let model = one_body(json, world)?;
            let changed =
                |body: BodyDefinition| body.with_shape(model.shape().clone()).with_look(model.look().cloned());
            ids.iter().try_for_each(|&id| changed(world.definition(id)?.clone()).validate())?;
            Ok(ids.iter().try_for_each(|&id| entries::reshape(world, id, &model))?)
        })
    }

    fn scale(&self, py: Python<'_>, ids: Ids<'_>, factors: Rows) -> Outcome {
        let scaled: Vec<_> = body_ids(&ids).into_iter().zip((0..).map(|row| factors.number(row, 0))).collect();
        self.with_world(py, |world| {
            scaled.iter().try_for_each(|&(id, factor)| world.definition(id)?.scaled(factor)?.validate())?;
            Ok(scaled.iter().try_for_each(|&(id, factor)| world.scale(id, factor))?)
        })
    }

    /// Adds entries of `fields`, or puts them in the place of all others.
    fn put_fields(&self, py: Python<'_>, entries: Vec<String>, replaces: bool) -> Outcome {
        self.with_world(py, |world| {
            let new = entries
                .iter()
                .map(|json| entries::field(json, world.settings().up()))
                .collect::<Result<Vec<_>, _>>()?;
            Ok(world.set_fields([if replaces { &[] } else { world.fields() }, &new].concat())?)
        })
    }

    /// Does what needs no values: `remove`, `wake`, `map`, or a kind to change to.
    fn act(&self, py: Python<'_>, action: &str, ids: Ids<'_>) -> Outcome {
        let ids = body_ids(&ids);
        self.0.with(py, |state| {
            let world = &mut state.run.world;
            ids.iter().try_for_each(|&id| world.definition(id).map(drop))?;
            let kind = match action {
                "remove" => return Ok(world.remove_batch(ids)?),
                "wake" => return Ok(ids.iter().try_for_each(|&id| world.wake(id))?),
                "map" => return Ok(ids.iter().try_for_each(|&id| world.start_wall_map(id))?),
                "dynamic" => BodyKind::Dynamic,
                "kinematic" => BodyKind::Kinematic,
                "static" => BodyKind::Static,
                _ => return unknown("kind", action),
            };
            state.moving = None;
            Ok(ids.iter().try_for_each(|&id| world.set_kind(id, kind))?)
        })
    }

    /// `rows` has a vector for each body, and then a rotation or a point where the change needs one.
    fn change(&self, py: Python<'_>, change: &str, ids: Ids<'_>, rows: Rows) -> Outcome {
        let of_row: fn(&Rows, usize) -> Change = match change {
            "poses" => |rows, row| Change::Pose(rows.precise(row, 0), rows.at(row, 3)),
            "targets" => |rows, row| Change::Target(rows.precise(row, 0), rows.at(row, 3)),
            "linear_velocities" => |rows, row| Change::LinearVelocity(rows.at(row, 0)),
            "angular_velocities" => |rows, row| Change::AngularVelocity(rows.at(row, 0)),
            "forces" => |rows, row| Change::Force(rows.at(row, 0)),
            "forces_at" => |rows, row| Change::ForceAt(rows.at(row, 0), rows.at(row, 3)),
            "torques" => |rows, row| Change::Torque(rows.at(row, 0)),
            "impulses" => |rows, row| Change::Impulse(rows.at(row, 0)),
            "impulses_at" => |rows, row| Change::ImpulseAt(rows.at(row, 0), rows.at(row, 3)),
            "angular_impulses" => |rows, row| Change::AngularImpulse(rows.at(row, 0)),
            _ => return unknown("change", change),
        };
        let changes = body_ids(&ids).into_iter().zip((0..rows.len()).map(|row| of_row(&rows, row)));
        self.with_world(py, |world| Ok(world.change_batch(changes)?))
    }

    fn blast(&self, py: Python<'_>, centre: [f32; 3], radius: f32, speed: f32, number: u32) -> Outcome {
        self.with_world(py, |world| Ok(world.apply_blast(Blast::new(centre, radius, speed).with_world(number))?))
    }
}

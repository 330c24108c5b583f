//! Rays, casts, regions and totals, against Parry and closed forms.

use glam::{DVec3, Vec3, vec3};
use jostle::{BodyDefinition, Cast, Ray, Region, Shape};

use crate::parry;
use crate::support::*;

on_both!(
    rays_agree_with_parry,
    regions_agree_with_parry,
    casts_stop_where_parry_finds_a_touch,
    casts_have_their_filters_and_overlaps,
    filters_and_limits_hold,
    totals_have_their_closed_forms,
    answers_are_of_the_moment_asked
);

fn scattered(random: &mut fastrand::Rng) -> Vec<BodyDefinition> {
    let hills = mesh(sheet([8, 8], |x, z| vec3(3.0 * x - 12.0, (x + z).sin() - 6.0, 3.0 * z - 12.0)));
    let far = ball(0.5, [3e5, 0.0, 0.0]);
    let body = |_| {
        BodyDefinition::dynamic(any_shape(random))
            .with_rotation(any_rotation(random))
            .with_precise_position(offset(random, 9.0))
    };
    (0..400)
        .map(body)
        .chain([floor().with_position([0.0, -11.0, 0.0]), hills, far, block([4.0, 0.1, 4.0], [0.0; 3])])
        .collect()
}

fn rays_agree_with_parry(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(2);
    let bodies = scattered(&mut random);
    let pieces: Vec<_> = bodies.iter().flat_map(parry::pieces).collect();
    let lines: Vec<_> = (0..400)
        .map(|index| {
            (offset(&mut random, 10.0).as_vec3(), offset(&mut random, 1.0).normalize().as_vec3(), [5.0, 1e6][index % 2])
        })
        .collect();
    let rays: Vec<_> = lines
        .iter()
        .map(|&(origin, direction, length)| Ray::new(origin, 3.0 * direction).with_length(length))
        .collect();
    let hits = backend.start(earth(), bodies).world.cast_rays(&rays).wait().unwrap();
    assert!(hits.iter().flatten().count() > 150);
    for ((origin, direction, length), hit) in lines.into_iter().zip(hits) {
        let ray = parry3d::query::Ray::new(parry::vector(origin), parry::vector(direction));
        let all = pieces.iter().filter_map(|(at, shape)| shape.cast_ray_and_get_normal(at, &ray, length, true));
        let expected = all
            .filter(|hit| hit.time_of_impact > 0.0)
            .min_by(|one, other| one.time_of_impact.total_cmp(&other.time_of_impact));
        assert_eq!(hit.is_some(), expected.is_some(), "{hit:?} and {expected:?}");
        if let (Some(hit), Some(expected)) = (hit, expected) {
            near(hit.distance.into(), expected.time_of_impact.into(), 2e-3 * f64::from(1.0 + hit.distance));
            near_vector(
                wide(hit.point),
                (origin + hit.distance * direction).as_dvec3(),
                1e-3 * f64::from(1.0 + hit.distance),
            );
            near_vector(wide(hit.normal), wide(expected.normal.to_array()), 0.05);
        }
    }
}

fn regions_agree_with_parry(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(3);
    let bodies = scattered(&mut random);
    let shapes = [
        Shape::sphere(2.0),
        Shape::cuboid([0.5, 3.0, 1.0]),
        Shape::capsule(0.5, 4.0),
        Shape::cylinder(6.0, 3.0),
        Shape::cube(1e3),
    ];
    let probe = |index: usize| {
        BodyDefinition::dynamic(shapes[index % 5].clone())
            .with_position(offset(&mut random, 9.0).as_vec3())
            .with_rotation(any_rotation(&mut random))
    };
    let probes: Vec<_> = (0..20).map(probe).collect();
    let regions: Vec<_> = probes
        .iter()
        .map(|probe| {
            Region::new(probe.shape().clone(), [0.0; 3])
                .with_precise_position(probe.position())
                .with_rotation(probe.rotation())
        })
        .collect();
    let mut trial = backend.start(earth(), bodies.clone());
    for (probe, found) in probes.iter().zip(trial.world.find_overlaps(&regions).wait().unwrap()) {
        if *probe.shape() == shapes[4] {
            assert_eq!(found.len(), bodies.len() - 1);
            continue;
        }
        for (id, gap) in
            trial.ids.iter().zip(bodies.iter().map(|body| parry::gap(probe, body))).filter(|(_, gap)| gap.abs() > 2e-3)
        {
            assert_eq!(found.contains(id), gap < 0.0, "{id} is {gap} from {probe:?}");
        }
    }
}

fn casts_stop_where_parry_finds_a_touch(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(4);
    let bodies = scattered(&mut random);
    let shapes = [Shape::sphere(0.4), Shape::cuboid([0.2, 0.6, 0.3]), Shape::capsule(0.2, 0.5)];
    let gap = |mover: &BodyDefinition| -greatest(bodies.iter().map(|body| -parry::gap(mover, body)));
    let mover = |index: usize| {
        let mover = BodyDefinition::dynamic(shapes[index % 3].clone()).with_rotation(any_rotation(&mut random));
        (mover.with_precise_position(offset(&mut random, 9.0)), offset(&mut random, 1.0).normalize())
    };
    let movers: Vec<_> = (0..90).map(mover).filter(|(mover, _)| gap(mover) > 0.01).collect();
    let cast = |(mover, direction): &(BodyDefinition, DVec3)| {
        let cast = Cast::new(mover.shape().clone(), [0.0; 3], 2.0 * direction.as_vec3()).with_length(6.0);
        cast.with_precise_position(mover.position()).with_rotation(mover.rotation())
    };
    let casts: Vec<_> = movers.iter().map(cast).collect();
    let hits = backend.start(earth(), bodies.clone()).world.cast_shapes(&casts).wait().unwrap();
    assert!(hits.iter().flatten().count() > 20);
    for ((mover, direction), hit) in movers.iter().zip(hits) {
        let moved = |by: f64| mover.clone().with_precise_position(DVec3::from(mover.position()) + by * direction);
        let distance = hit.map_or(6.0, |hit| hit.distance.into());
        assert!((1..=8).all(|part| gap(&moved(distance * f64::from(part) / 8.0)) > -3e-3), "{hit:?}");
        let Some(hit) = hit else { continue };
        let (body, speck) = (&bodies[hit.body.slot() as usize], ball(1e-3, wide(hit.point)));
        near(parry::gap(&moved(distance), body), 0.0, 3e-3);
        at_most(parry::gap(&speck, body).max(parry::gap(&speck, &moved(distance))), 5e-3);
        at_most(wide(hit.normal).dot(*direction), 0.0);
    }
}

fn casts_have_their_filters_and_overlaps(backend: Backend) {
    let at = |x: f64| cube(0.5, [x, 0.0, 0.0]);
    let bodies = [at(0.9), at(3.0).with_mass(1.0), at(6.0).with_collision_groups(2, 1), at(9.0), at(5.0).with_world(2)];
    let Trial { mut world, ids } = backend.start(space(), bodies);
    let cast = |direction: Vec3| Cast::new(Shape::sphere(0.5), [0.0; 3], direction);
    let past = cast(Vec3::X).ignoring(ids[0]);
    let heavy = past.clone().ignoring_lighter_than(2.0);
    let casts = [cast(Vec3::X), past, heavy.clone(), heavy.clone().with_groups(1), heavy.clone().with_world(2)];
    let mut pending = world.cast_shapes(&casts);
    let hits = std::iter::repeat_with(|| pending.poll().unwrap()).flatten().next().unwrap();
    for ((hit, id), distance) in hits.iter().map(|hit| hit.unwrap()).zip(&ids).zip([0.0, 2.0, 5.0, 8.0, 4.0]) {
        assert_eq!(hit.body, *id);
        near(hit.distance.into(), distance, 1e-3);
        near(hit.overlap.into(), if distance == 0.0 { 0.1 } else { 0.0 }, 1e-3);
        near_vector(wide(hit.normal), DVec3::NEG_X, 1e-3);
    }
    assert_eq!(world.cast_shapes(&[cast(Vec3::NEG_X), heavy.with_length(4.9)]).wait().unwrap(), [None; 2]);
    assert_eq!(refused(world.cast_shapes(&[cast(Vec3::ZERO)]).wait()), "direction");
    assert_eq!(refused(world.cast_shapes(&[Cast::new(Shape::plane(), [0.0; 3], Vec3::X)]).wait()), "shape");
}

fn filters_and_limits_hold(backend: Backend) {
    let at = |x: f64| ball(0.5, [x, 0.0, 0.0]);
    let bodies = [
        block([0.5; 3], [2.0, 0.0, 0.0]).with_sensor(true),
        at(4.0).with_world(3),
        at(6.0).with_collision_groups(2, 1),
        at(8e4),
    ];
    let Trial { mut world, ids } = backend.start(space(), bodies);
    let ray = Ray::new([0.0; 3], Vec3::X);
    let hits = world
        .cast_rays(&[ray, ray.with_world(3), ray.with_groups(1), ray.with_length(5.4), ray.with_world(9)])
        .wait()
        .unwrap();
    assert_eq!(
        hits.iter().map(|hit| hit.map(|hit| hit.body)).collect::<Vec<_>>(),
        [Some(ids[2]), Some(ids[1]), Some(ids[3]), None, None]
    );
    assert_eq!(world.find_overlaps(&[Region::new(Shape::sphere(9.0), [0.0; 3])]).wait().unwrap(), [[ids[2]]]);
    assert!(
        world.cast_rays(&[Ray::new([0.0; 3], [0.0; 3])]).wait().is_err()
            && world.find_overlaps(&[Region::new(Shape::plane(), [0.0; 3])]).wait().is_err()
    );
    assert!(world.cast_rays(&[]).wait().unwrap().is_empty());
}

fn totals_have_their_closed_forms(backend: Backend) {
    let body = ball(0.5, [0.0, 3.0, 0.0])
        .with_mass(10.0)
        .with_linear_velocity([2.0, 0.0, 0.0])
        .with_angular_velocity([0.0, 4.0, 0.0]);
    let totals =
        backend.start(earth(), vec![body; 130].into_iter().chain([floor()])).world.read_totals().wait().unwrap();
    assert_eq!(totals.awake, 130);
    near(totals.kinetic_energy / 130.0, 20.0 + 8.0, 1e-3);
    near(totals.potential_energy / 130.0, 30.0 * G, 1e-3);
    near_vector(DVec3::from(totals.momentum) / 130.0, [20.0, 0.0, 0.0], 1e-3);
    near_vector(DVec3::from(totals.angular_momentum) / 130.0, [0.0, 4.0, -60.0], 1e-3);
}

fn answers_are_of_the_moment_asked(backend: Backend) {
    let mut trial = backend.start(earth().with_contact_capacity(1), heap(4, 4, 1));
    let then = backend.start(earth(), heap(4, 4, 1)).run(40);
    (0..40).for_each(|_| trial.world.step().unwrap());
    let chosen = [trial.ids[60], trial.ids[7], trial.ids[9]];
    let mut pending = trial.world.read_column(&chosen, |state| State::from(state));
    let (all, one) = (trial.world.read_states(), trial.world.read_state(chosen[0]));
    trial.world.remove(chosen[1]).unwrap();
    trial.world.step().unwrap();
    let states = std::iter::repeat_with(|| pending.poll().unwrap()).flatten().next().unwrap();
    assert_eq!(states, chosen.map(|id| then[id.slot() as usize]));
    assert_eq!(trial.world.read_state(chosen[1]).wait(), Err(jostle::Error::UnknownBody(chosen[1])));
    let late = trial.world.read_state(chosen[0]);
    drop(trial);
    // A handle outlives its world, and can be awaited as well.
    let all = pollster::block_on(all.into_future()).unwrap();
    assert_eq!((all.len(), all.step(), all.get(chosen[0])), (then.len(), 40, Ok(&one.wait().unwrap())));
    assert!(late.wait().is_ok());
    assert!(pending.poll().is_err());
}

/// A few queries have a shortlist, unless they come near too many bodies. Of many, only the long ones get a workgroup.
#[test]
fn answers_do_not_depend_on_how_many_are_asked() {
    let mut random = fastrand::Rng::with_seed(5);
    let grains = lattice(24, 8, 0.5).map(|point| ball(0.04, point - DVec3::Y * 30.0));
    let mut world = Backend::Gpu.start(space(), scattered(&mut random).into_iter().chain(grains)).world;
    let mut probe = |index: usize| {
        let start = offset(&mut random, 4.0).as_vec3() - Vec3::Y * [0.0, 28.0][index % 2];
        (start, offset(&mut random, 1.0).as_vec3())
    };
    let probes: Vec<_> = (0..160).map(&mut probe).collect();
    let rays: Vec<_> = probes.iter().map(|&(start, way)| Ray::new(start, way)).collect();
    let casts: Vec<_> = probes.iter().map(|&(start, way)| Cast::new(Shape::sphere(0.05), start, way)).collect();
    let mut regions: Vec<_> = probes.iter().map(|&(start, _)| Region::new(Shape::sphere(0.6), start)).collect();
    regions[159] = Region::new(Shape::sphere(40.0), Vec3::ZERO);
    let mut answers = |batch: usize| {
        let rays = rays.chunks(batch).flat_map(|rays| world.cast_rays(rays).wait().unwrap());
        let mut hits: Vec<_> = rays.map(|hit| hit.map(|hit| (hit.body, hit.distance))).collect();
        let casts = casts.chunks(batch).flat_map(|casts| world.cast_shapes(casts).wait().unwrap());
        hits.extend(casts.map(|hit| hit.map(|hit| (hit.body, hit.distance))));
        let found = regions.chunks(batch).flat_map(|regions| world.find_overlaps(regions).wait().unwrap());
        (hits, found.collect::<Vec<_>>())
    };
    let [few, some, many] = [2, 40, 160].map(&mut answers);
    assert!(some.0.iter().flatten().count() > 100 && some.1[159].len() > 5000);
    assert!(few == some && many == some);
}

//! A ball strikes a box off its centre. The result is printed beside the impulse law, worked by hand.

use glam::{Vec3, vec3};
use jostle::{BodyDefinition, Gpu, Settings, Shape, World};

fn main() -> jostle::Result<()> {
    let (ball_mass, box_mass, half, restitution) = (2.0, 5.0, vec3(0.5, 1.0, 0.75), 0.6);
    // The normal points at the ball. The arm leads from the box's centre to the point that is struck.
    let (normal, arm, velocity) = (Vec3::NEG_X, vec3(-0.5, 0.6, 0.3), vec3(3.0, 0.0, 0.0));

    let inertia = box_mass * (half.length_squared() - half * half) / 3.0;
    let closing = normal.dot(velocity);
    let response = 1.0 / ball_mass + 1.0 / box_mass + normal.dot((arm.cross(normal) / inertia).cross(arm));
    let impulse = -(1.0 + restitution) * closing / response * normal;
    println!("c = {closing} m/s, K = {response:.5} /kg, j = -(1 + e) c / K = {:.5} N s", impulse.length());

    // With a short step, the box has hardly turned by its end.
    let mut world = World::new(&Gpu::new()?, Settings::default().with_gravity([0.0; 3]).with_time_step(1e-5))?;
    let body = |shape: Shape, mass: f32| {
        BodyDefinition::dynamic(shape).with_mass(mass).with_restitution(restitution).with_friction(0.0)
    };
    let ball = world
        .insert(body(Shape::sphere(0.2), ball_mass).with_position(arm + 0.2 * normal).with_linear_velocity(velocity))?;
    let target = world.insert(body(Shape::cuboid(half), box_mass))?;
    world.step()?;
    let states = world.read_states().wait()?;

    for (what, by_hand, found) in [
        ("ball's velocity", velocity + impulse / ball_mass, states.get(ball)?.linear_velocity),
        ("box's velocity", -impulse / box_mass, states.get(target)?.linear_velocity),
        ("box's spin", -arm.cross(impulse) / inertia, states.get(target)?.angular_velocity),
    ] {
        println!("{what:<16} by hand {by_hand:.4}   Jostle {:.4}", Vec3::from(found));
        assert!(by_hand.distance(found.into()) < 1e-3);
    }
    Ok(())
}

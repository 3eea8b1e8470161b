//! Steps a workload with plain Rapier on one core. The input and the output are those of `box2d_peer.c`.
//!
//! usage: rapier-peer STEPS_PER_SECOND < BODIES.txt

use rapier2d_f64::prelude::*;

const WALL: f64 = 50.0;
const PX_PER_METRE: f64 = 100.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rate: f64 = std::env::args().nth(1).ok_or("no rate")?.parse()?;
    let text = std::io::read_to_string(std::io::stdin())?;
    let numbers: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
    let numbers = numbers?;
    let (head, rows) = numbers.split_first_chunk().ok_or("no first line")?;
    let [width, height, duration, gravity, friction, restitution] = *head;

    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, gravity);
    world.integration_parameters.dt = 1.0 / rate;
    world.integration_parameters.length_unit = PX_PER_METRE;
    let surface = |shape: ColliderBuilder| shape.friction(friction).restitution(restitution);
    for [x, y, half_width, half_height] in [
        [-WALL, height / 2.0, WALL, height],
        [width + WALL, height / 2.0, WALL, height],
        [width / 2.0, -WALL, width, WALL],
        [width / 2.0, height + WALL, width, WALL],
    ] {
        let wall = RigidBodyBuilder::fixed().translation(Vector::new(x, y));
        world.insert(
            wall,
            surface(ColliderBuilder::cuboid(half_width, half_height)),
        );
    }

    let mut bodies = Vec::new();
    for &[x, y, vx, vy, radius, mass, is_block] in rows.as_chunks().0 {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new(x, y))
            .linvel(Vector::new(vx, vy));
        let shape = if is_block == 1.0 {
            ColliderBuilder::cuboid(radius, radius)
        } else {
            ColliderBuilder::ball(radius)
        };
        let (handle, _) = world.insert(body, surface(shape).mass(mass));
        bodies.push((handle, radius));
    }

    for _ in 0..(duration * rate).round() as u64 {
        world.step();
    }
    println!("x,y,radius,vx,vy");
    for (handle, radius) in bodies {
        let body = &world.bodies[handle];
        let (position, velocity) = (body.translation(), body.linvel());
        println!(
            "{},{},{radius},{},{}",
            position.x, position.y, velocity.x, velocity.y
        );
    }
    Ok(())
}

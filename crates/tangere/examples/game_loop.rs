//! A game loop: a player runs along a row of coins while a bullet flies at a thin wall.

use tangere::{BodyOptions, Error, EventKind, Pose, Shape, World};

const PLAYER: u64 = 1;
const COIN: u64 = 2;
const BULLET: u64 = 3;
const WALL: u64 = 4;

fn options(user: u64) -> BodyOptions {
    let mut options = BodyOptions::default();
    (options.user, options.sensor, options.fast) = (user, user == COIN, user == BULLET);
    options
}

fn main() -> Result<(), Error> {
    let at = |x: f64, z: f64| Pose::from_translation([x, 1.0, z]);
    let mut world = World::new();
    let player = world.insert_with(Shape::capsule(0.4, 1.8)?, at(0.0, 0.0), options(PLAYER))?;
    let bullet = world.insert_with(Shape::sphere(0.01)?, at(0.0, 5.0), options(BULLET))?;
    world.insert_with(Shape::cuboid([0.01, 2.0, 2.0])?, at(105.0, 5.0), options(WALL))?;
    for x in [2.0, 4.0, 6.0] {
        world.insert_with(Shape::cylinder(0.3, 0.05)?, at(x, 0.0), options(COIN))?;
    }

    for frame in 1..=90 {
        let time = f64::from(frame) / 60.0;
        world.set_poses(&[player, bullet], &[at(5.0 * time, 0.0), at(600.0 * time, 5.0)])?;
        world.update();
        for event in world.events().to_vec() {
            match (event.kind, event.users) {
                (EventKind::Started, [PLAYER, COIN]) => {
                    println!("{time:.2} s: the player picks up a coin");
                    world.remove(event.bodies[1])?;
                }
                (EventKind::Started, [BULLET, WALL]) => {
                    println!("{time:.2} s: the bullet hits the wall")
                }
                _ => {}
            }
        }
    }
    assert_eq!(world.len(), 3, "every coin has been picked up");
    Ok(())
}

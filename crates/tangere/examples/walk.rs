//! A walk through a level: up some stairs, a jump, and into a wall.

use tangere::{Character, Error, Pose, Shape, World};

const FRAME: f64 = 1.0 / 60.0;

fn main() -> Result<(), Error> {
    // A level from a file would be one `Shape::mesh`.
    let mut world = World::new();
    world.insert(Shape::half_space([0.0, 1.0, 0.0])?, Pose::IDENTITY)?;
    for step in (0..5).map(f64::from) {
        world.insert(
            Shape::cuboid([8.0, 0.2, 4.0])?,
            Pose::from_translation([6.0 + 0.3 * step, 0.1 + 0.2 * step, 0.0]),
        )?;
    }
    world.insert(Shape::cuboid([0.1, 8.0, 4.0])?, Pose::from_translation([9.0, 4.0, 0.0]))?;

    let mut hero = Character::capsule(0.4, 1.8)?;
    hero.set_position([0.0, 1.0, 0.0])?;
    let mut rising = 0.0;
    for frame in 1..=240 {
        rising -= 9.8 * FRAME;
        let step = hero.move_by(&world, [3.0 * FRAME, rising * FRAME, 0.0])?;
        if step.grounded {
            rising = if frame == 90 { 4.0 } else { 0.0 };
        }
        if frame % 20 == 0 {
            let ([x, y, _], state) =
                (step.position, if step.grounded { "on the ground" } else { "in the air" });
            println!("x {x:.2}  y {y:.2}  {state}");
        }
    }
    let [x, y, _] = hero.position();
    assert!(
        (x - 8.54).abs() < 1e-6 && (y - 1.91).abs() < 1e-6,
        "it stands on the top step, at the wall"
    );
    Ok(())
}

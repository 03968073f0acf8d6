//! The built-in scene: knotted tubes that tumble through each other, and a character who walks below.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::time::{Duration, Instant};

use tangere::{BodyOptions, Character, Error, EventKind, Pose, Shape, World};

use crate::Failure;
use crate::text::{counted, point};

const KNOTS: usize = 8;
const FRAMES: usize = 240;
const FRAME_RATE: f64 = 60.0;
const GROUND: f64 = -8.0;

/// A body's user value is its place in this list. The knots come after.
const NAMES: [&str; 3] = ["the floor", "the stairs", "the wall"];

fn name(user: u64) -> String {
    NAMES
        .get(user as usize)
        .map_or_else(|| format!("knot {}", user as usize - NAMES.len()), |&name| name.into())
}

/// The parts of the level overlap each other, so they are in a layer that their mask leaves out.
fn options(user: usize) -> BodyOptions {
    let mut options = BodyOptions::default();
    options.user = user as u64;
    if user < NAMES.len() {
        (options.layer, options.mask) = (2, 1);
    }
    options
}

pub(crate) fn run() -> Result<String, Failure> {
    let started = Instant::now();
    let (mut world, knot) = (level()?, trefoil(400, 25)?);
    let insert =
        |index| world.insert_with(knot.clone(), pose(index, 0.0), options(NAMES.len() + index));
    let knots: Vec<_> = (0..KNOTS).map(insert).collect::<Result<_, _>>()?;
    let mut hero = Character::capsule(0.4, 1.8)?;
    hero.set_position([-6.0, GROUND + 1.0, 0.0])?;
    let triangles = counted(knot.triangle_count(), "triangle");
    let mut text = format!(
        "{KNOTS} knots share one mesh of {triangles}. The world took {:.1?} to build.\n\n",
        started.elapsed()
    );

    let (mut spent, mut collisions, mut met) = (Duration::ZERO, 0, Vec::new());
    for frame in 0..FRAMES {
        let (time, started) = (frame as f64 / FRAME_RATE, Instant::now());
        world.set_poses(&knots, &(0..KNOTS).map(|index| pose(index, time)).collect::<Vec<_>>())?;
        let step = hero.move_by(&world, [0.05, -0.1, 0.0])?;
        world.update();
        spent += started.elapsed();

        for event in world.events().iter().filter(|event| event.kind == EventKind::Started) {
            let ([a, b], [first, second]) = (event.bodies, event.users.map(name));
            if let Some(closest) = world.body(a)?.closest_points(&world.body(b)?) {
                writeln!(
                    text,
                    "{time:.2} s  {first} hits {second} at {}",
                    point(closest.points[0])
                )?;
                collisions += 1;
            }
        }
        for hit in step.hits.iter().chain(&step.ground) {
            if !met.contains(&hit.body) {
                met.push(hit.body);
                writeln!(
                    text,
                    "{time:.2} s  the character reaches {} at {}",
                    name(world.options(hit.body)?.user),
                    point(hit.point)
                )?;
            }
        }
    }
    let (collisions, each) = (counted(collisions, "collision"), spent / FRAMES as u32);
    writeln!(
        text,
        "\n{collisions} in {FRAMES} frames, at {each:.1?} a frame. The character ends at {}.",
        point(hero.position())
    )?;
    writeln!(text, "Try your own models: tangere check FILE...")?;
    Ok(text)
}

fn level() -> Result<World, Error> {
    let (mut world, tread) = (World::new(), Shape::cuboid([6.0, 0.2, 4.0])?);
    let step =
        |step: f64| (tread.clone(), Pose::from_translation([0.3 * step, 0.1 + 0.2 * step, 0.0]));
    let stairs = Shape::compound(&[0.0, 1.0, 2.0, 3.0, 4.0].map(step))?;
    let parts = [
        (Shape::half_space([0.0, 1.0, 0.0])?, 0.0),
        (stairs, 0.0),
        (Shape::cuboid([0.1, 6.0, 4.0])?, 3.0),
    ];
    for (user, (shape, x)) in parts.into_iter().enumerate() {
        world.insert_with(shape, Pose::from_translation([x, GROUND, 0.0]), options(user))?;
    }
    Ok(world)
}

/// The knots circle the origin, every other one the opposite way.
fn pose(index: usize, time: f64) -> Pose {
    let phase = index as f64 * TAU / KNOTS as f64;
    let angle = phase + time * if index.is_multiple_of(2) { 0.4 } else { -0.4 };
    let position = [12.0 * angle.cos(), 2.5 * (3.0 * phase + 1.0).sin(), 12.0 * angle.sin()];
    Pose::from_axis_angle([phase.cos(), 1.0, phase.sin()], time + phase).with_translation(position)
}

/// A closed tube along a trefoil knot, of `rings` rings with `sides` vertices each.
fn trefoil(rings: u32, sides: u32) -> Result<Shape, Error> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let (along, around) =
            (TAU * f64::from(ring) / f64::from(rings), TAU * f64::from(side) / f64::from(sides));
        let radius = 2.0 + 0.8 * (3.0 * along).cos() + 0.35 * around.cos();
        let height = 0.8 * (3.0 * along).sin() + 0.35 * around.sin();
        vertices.push([radius * (2.0 * along).cos(), height, radius * (2.0 * along).sin()]);
        let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(r, s)| (ring + r) % rings * sides + (side + s) % sides);
        triangles.extend([[a, b, c], [a, c, d]]);
    }
    Shape::solid(&vertices, &triangles)
}

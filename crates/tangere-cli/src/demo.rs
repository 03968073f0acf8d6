//! The built-in scene: knotted tubes that tumble through each other.

use std::f64::consts::TAU;
use std::fmt::Write;
use std::time::{Duration, Instant};

use tangere::{Error, Pose, Shape};

use crate::Failure;
use crate::output::{counted, point};

const KNOTS: usize = 8;
const FRAMES: usize = 240;
const FRAME_RATE: f64 = 60.0;

pub(crate) fn run() -> Result<String, Failure> {
    let started = Instant::now();
    let knot = trefoil(400, 25)?;
    let triangles = counted(knot.triangle_count(), "triangle");
    let mut text = format!(
        "{KNOTS} knots share one mesh of {triangles}, built in {:.1?}.\n\n",
        started.elapsed()
    );

    let pairs: Vec<(usize, usize)> =
        (0..KNOTS).flat_map(|a| (a + 1..KNOTS).map(move |b| (a, b))).collect();
    let mut touching = vec![false; pairs.len()];
    let (mut spent, mut collisions) = (Duration::ZERO, 0);
    for frame in 0..FRAMES {
        let time = frame as f64 / FRAME_RATE;
        let started = Instant::now();
        let knots: Vec<_> = (0..KNOTS).map(|index| knot.at(pose(index, time))).collect();
        let now: Vec<bool> = pairs.iter().map(|&(a, b)| knots[a].intersects(&knots[b])).collect();
        spent += started.elapsed();

        for (index, &(a, b)) in pairs.iter().enumerate() {
            if now[index]
                && !touching[index]
                && let Some(closest) = knots[a].closest_points(&knots[b])
            {
                writeln!(
                    text,
                    "{time:.2} s  knot {a} hits knot {b} at {}",
                    point(closest.points[0])
                )?;
                collisions += 1;
            }
        }
        touching = now;
    }
    let (collisions, each) = (counted(collisions, "collision"), spent / FRAMES as u32);
    writeln!(
        text,
        "\n{collisions} in {FRAMES} frames. Testing all {} pairs took {each:.1?} a frame.",
        pairs.len()
    )?;
    writeln!(text, "Try your own models: tangere check FILE...")?;
    Ok(text)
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

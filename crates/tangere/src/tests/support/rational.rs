//! Slow and obvious geometry in rational numbers. It shares no method with the library: shapes are
//! sets of half-spaces, and they are intersected by clipping.

use num_rational::BigRational as Number;
use num_traits::{Signed, ToPrimitive, Zero};

pub(crate) type Point = [Number; 3];

pub(crate) fn exact(point: [f64; 3]) -> Point {
    point.map(|value| Number::from_float(value).unwrap())
}

pub(crate) fn rounded(point: &Point) -> [f64; 3] {
    point.each_ref().map(|value| value.to_f64().unwrap())
}

fn minus(a: &Point, b: &Point) -> Point {
    [0, 1, 2].map(|axis| &a[axis] - &b[axis])
}

fn dot(a: &Point, b: &Point) -> Number {
    (0..3).map(|axis| &a[axis] * &b[axis]).sum()
}

fn cross(a: &Point, b: &Point) -> Point {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i])
}

fn is_zero(vector: &Point) -> bool {
    vector.iter().all(Zero::is_zero)
}

fn along(start: &Point, step: &Point, t: &Number) -> Point {
    [0, 1, 2].map(|axis| &start[axis] + &step[axis] * t)
}

/// The points `x` with `normal · x <= limit`.
struct HalfSpace {
    normal: Point,
    limit: Number,
}

/// A triangle as slabs. Along any direction it lies between its corners, and these directions
/// include all that are needed to pin it down, with or without area.
fn half_spaces(corners: &[Point]) -> Vec<HalfSpace> {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(exact);
    let edges: Vec<Point> = (0..corners.len())
        .map(|at| minus(&corners[(at + 1) % corners.len()], &corners[at]))
        .collect();
    let normal = cross(&edges[0], &edges[1 % edges.len()]);
    let directions: Vec<Point> = match edges.iter().find(|edge| !is_zero(edge)) {
        Some(edge) if is_zero(&normal) => {
            axes.iter().map(|axis| cross(axis, edge)).chain([edge.clone()]).collect()
        }
        Some(_) => [normal.clone()]
            .into_iter()
            .chain(edges.iter().map(|edge| cross(edge, &normal)))
            .collect(),
        None => axes.into(),
    };
    let both_ways = directions
        .into_iter()
        .flat_map(|direction| [direction.clone().map(|value| -value), direction]);
    both_ways
        .map(|normal| HalfSpace {
            limit: corners.iter().map(|corner| dot(&normal, corner)).max().unwrap(),
            normal,
        })
        .collect()
}

/// The corners of what the hulls of two sets of one to three points share.
pub(crate) fn shared(a: &[[f64; 3]], b: &[[f64; 3]]) -> Vec<Point> {
    let mut polygon: Vec<Point> = a.iter().copied().map(exact).collect();
    for HalfSpace { normal, limit } in
        half_spaces(&b.iter().copied().map(exact).collect::<Vec<_>>())
    {
        let excess: Vec<Number> =
            polygon.iter().map(|point| dot(&normal, point) - &limit).collect();
        let mut clipped = Vec::new();
        for (at, next) in (0..polygon.len()).map(|at| (at, (at + 1) % polygon.len())) {
            if !excess[at].is_positive() {
                clipped.push(polygon[at].clone());
            }
            if (excess[at].signum() * excess[next].signum()).is_negative() {
                let t = &excess[at] / (&excess[at] - &excess[next]);
                clipped.push(along(&polygon[at], &minus(&polygon[next], &polygon[at]), &t));
            }
        }
        polygon = clipped;
    }
    polygon.sort();
    polygon.dedup();
    let is_between = |point: &Point| {
        let offsets: Vec<Point> = polygon.iter().map(|other| minus(other, point)).collect();
        offsets
            .iter()
            .any(|u| offsets.iter().any(|v| dot(u, v).is_negative() && is_zero(&cross(u, v))))
    };
    polygon.iter().filter(|point| !is_between(point)).cloned().collect()
}

fn first_within(origin: [f64; 3], direction: [f64; 3], half_spaces: Vec<HalfSpace>) -> Option<f64> {
    let (origin, direction) = (exact(origin), exact(direction));
    let (mut enter, mut leave) = (Number::zero(), None::<Number>);
    for HalfSpace { normal, limit } in half_spaces {
        let (room, speed) = (limit - dot(&normal, &origin), dot(&normal, &direction));
        if speed.is_negative() {
            enter = enter.max(room / speed);
        } else if speed.is_positive() {
            leave = leave.into_iter().chain([room / speed]).min();
        } else if room.is_negative() {
            return None;
        }
    }
    leave.is_none_or(|leave| enter <= leave).then(|| enter.to_f64().unwrap())
}

/// The first `t` at which a ray is on a triangle.
pub(crate) fn ray_triangle(
    origin: [f64; 3],
    direction: [f64; 3],
    corners: [[f64; 3]; 3],
) -> Option<f64> {
    first_within(origin, direction, half_spaces(&corners.map(exact)))
}

/// The first `t` at which a ray is in a box.
pub(crate) fn ray_box(
    origin: [f64; 3],
    direction: [f64; 3],
    [min, max]: [[f64; 3]; 2],
) -> Option<f64> {
    let side = |axis: usize, sign: f64, corner: [f64; 3]| {
        let normal = exact([0, 1, 2].map(|at| if at == axis { sign } else { 0.0 }));
        HalfSpace { limit: dot(&normal, &exact(corner)), normal }
    };
    first_within(
        origin,
        direction,
        (0..3).flat_map(|axis| [side(axis, -1.0, min), side(axis, 1.0, max)]).collect(),
    )
}

/// The distance between two triangles that are apart: the least over the pairs of a corner, edge or
/// face of each whose spans come closest inside both.
pub(crate) fn distance(a: [[f64; 3]; 3], b: [[f64; 3]; 3]) -> f64 {
    let (a, b) = (a.map(exact), b.map(exact));
    let features: [&[usize]; 7] = [&[0], &[1], &[2], &[0, 1], &[1, 2], &[2, 0], &[0, 1, 2]];
    let pairs = features.iter().flat_map(|of_a| features.iter().map(move |of_b| (of_a, of_b)));
    let squared =
        pairs.filter(|(of_a, of_b)| of_a.len() + of_b.len() <= 4).filter_map(|(of_a, of_b)| {
            let offset = minus(&a[of_a[0]], &b[of_b[0]]);
            let steps_a = of_a[1..].iter().map(|&corner| minus(&a[corner], &a[of_a[0]]));
            let steps: Vec<Point> = steps_a
                .chain(of_b[1..].iter().map(|&corner| minus(&b[of_b[0]], &b[corner])))
                .collect();
            let weights = least_squares(&offset, &steps)?;
            let (on_a, on_b) = weights.split_at(of_a.len() - 1);
            let is_inside = |weights: &[Number]| {
                !weights.iter().any(Signed::is_negative)
                    && weights.iter().sum::<Number>() <= Number::from_integer(1.into())
            };
            let gap = steps
                .iter()
                .zip(&weights)
                .fold(offset, |gap, (step, weight)| along(&gap, step, weight));
            (is_inside(on_a) && is_inside(on_b)).then(|| dot(&gap, &gap))
        });
    squared.min().unwrap().to_f64().unwrap().sqrt()
}

/// The weights of up to two steps that bring `offset` closest to zero, if they are unique.
fn least_squares(offset: &Point, steps: &[Point]) -> Option<Vec<Number>> {
    match steps {
        [] => Some(Vec::new()),
        [u] => (!is_zero(u)).then(|| vec![-dot(offset, u) / dot(u, u)]),
        [u, v, ..] => {
            let (uu, uv, vv, ou, ov) =
                (dot(u, u), dot(u, v), dot(v, v), dot(offset, u), dot(offset, v));
            let determinant = &uu * &vv - &uv * &uv;
            (!determinant.is_zero()).then(|| {
                vec![(&uv * &ov - vv * &ou) / &determinant, (uv * ou - uu * ov) / &determinant]
            })
        }
    }
}

//! What is found about two parts, or one.

use serde::Serialize;
use tangere::{Aabb, Intersection, Pose, Posed, Shape};

use crate::assembly::{Assembly, as_corners};

#[derive(Serialize)]
pub(crate) struct Collision {
    pub(crate) a: usize,
    pub(crate) b: usize,
    pub(crate) kind: Kind,
    pub(crate) triangle_pairs: usize,
    pub(crate) distance: f64,
    /// The closest points of `a` and `b`; one point twice where they meet.
    pub(crate) points: [[f64; 3]; 2],
    /// Around all that the two share, or around their closest points.
    #[serde(serialize_with = "as_corners")]
    pub(crate) bounds: Aabb,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Intersect,
    /// `a` is buried in `b`.
    Inside,
    Clearance,
    #[serde(rename = "self")]
    Itself,
}

/// Where two surfaces meet, or one meets itself.
pub(crate) struct Crossing {
    triangle_pairs: usize,
    point: [f64; 3],
    bounds: Aabb,
}

impl Crossing {
    /// In the shape's own space.
    pub(crate) fn of(shape: &Shape) -> Option<Self> {
        Self::new([shape.at(Pose::IDENTITY); 2], &shape.self_intersections())
    }

    fn new(surfaces: [Posed; 2], pairs: &[[u32; 2]]) -> Option<Self> {
        let boxes = shared(surfaces, pairs)
            .filter_map(|piece| Aabb::from_points(piece.points().iter().copied()));
        let bounds = boxes.reduce(|all, next| all.union(&next))?;
        // The middle of a piece, since its end may be a corner that neighbours rightly share.
        let first = shared(surfaces, pairs).next()?;
        let sum = |axis: usize| first.points().iter().map(|point| point[axis]).sum::<f64>();
        let mean = |axis: usize| sum(axis) / first.points().len() as f64;
        let point = [0, 1, 2].map(|axis| mean(axis).clamp(bounds.min()[axis], bounds.max()[axis]));
        Some(Self { triangle_pairs: pairs.len(), point, bounds })
    }
}

/// What each pair of triangles shares.
pub(crate) fn shared(
    [first, second]: [Posed; 2],
    pairs: &[[u32; 2]],
) -> impl Iterator<Item = Intersection> {
    pairs
        .iter()
        .filter_map(move |&[a, b]| first.triangle_at(a)?.intersection(&second.triangle_at(b)?))
}

impl Collision {
    pub(crate) fn between(assembly: &Assembly, [a, b]: [usize; 2], clearance: f64) -> Option<Self> {
        let surfaces @ [first, second] = [a, b].map(|part| assembly.posed(part));
        if !first.is_within(&second, clearance) {
            return None;
        }
        if let Some(crossing) = Crossing::new(surfaces, &first.triangle_pairs(&second)) {
            return Some(Self::crossing(Kind::Intersect, [a, b], crossing));
        }
        let closest = first.closest_points(&second)?;
        let (distance, points) = (closest.distance, closest.points);
        let (kind, [a, b], bounds) = if distance > 0.0 {
            let gap = (distance < clearance).then(|| Aabb::from_corners(points[0], points[1]))?;
            (Kind::Clearance, [a, b], gap)
        } else {
            // The shared point is on a triangle of the buried part only.
            let [a, b] = if closest.triangles[0].is_some() { [a, b] } else { [b, a] };
            (
                Kind::Inside,
                [a, b],
                assembly.parts[a].bounds.intersection(&assembly.parts[b].bounds)?,
            )
        };
        Some(Self { a, b, kind, triangle_pairs: 0, distance, points, bounds })
    }

    pub(crate) fn with_itself(assembly: &Assembly, part: usize, own: &Crossing) -> Self {
        let (pose, ends) = (assembly.parts[part].pose, [own.bounds.min(), own.bounds.max()]);
        let corner =
            |bits: usize| pose.transform_point([0, 1, 2].map(|axis| ends[bits >> axis & 1][axis]));
        let bounds = Aabb::from_points((0..8).map(corner)).expect("a box has corners");
        let placed = Crossing { point: pose.transform_point(own.point), bounds, ..*own };
        Self::crossing(Kind::Itself, [part; 2], placed)
    }

    fn crossing(kind: Kind, [a, b]: [usize; 2], crossing: Crossing) -> Self {
        let Crossing { triangle_pairs, point, bounds } = crossing;
        Self { a, b, kind, triangle_pairs, distance: 0.0, points: [point; 2], bounds }
    }
}

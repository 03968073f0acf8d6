//! The points of contact of two pieces, from clipping the patches that they turn to each other.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::box_faces;
use super::pair::{Detail, Gap, Pair};
use super::patch::{Corner, CuboidFace, MAX_CORNERS, Patch};
use super::piece::Core;
use crate::math::Vec3;
use crate::math::closest::Edge;

/// The feature of a point inside a face, or on a smooth surface.
pub(crate) const FACE: u32 = u32::MAX;

/// Edges that are further from parallel than this sine touch at one point.
const PARALLEL: f64 = 0.02;

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    /// On each piece, from the first's origin.
    pub(crate) points: [Vec3; 2],
    pub(crate) depth: f64,
    pub(crate) features: [u32; 2],
}

/// Each side of the clipping patch adds a corner at most; the rest is room for rounding.
const MAX_SPOTS: usize = 3 * MAX_CORNERS;
pub(crate) type Spots = ArrayVec<Spot, MAX_SPOTS>;

/// An edge by its corners, or a corner twice.
#[inline(always)]
pub(super) fn feature(a: u16, b: u16) -> u32 {
    u32::from(a.min(b)) << 16 | u32::from(a.max(b))
}

/// Up to four points within `margin` of touching, the deepest among them, in the order of their features.
pub(crate) fn spots(pair: &Pair, gap: &Gap, margin: f64) -> ArrayVec<Spot, 4> {
    let mut spots = Spots::new();
    let (radii, tolerance) = ([pair.first.radius, pair.second.radius], pair.tolerance());
    core_spots(pair, gap.normal, -margin - tolerance - pair.radius(), &mut spots);
    for spot in &mut spots {
        spot.depth += pair.radius();
        spot.points =
            [spot.points[0] + gap.normal * radii[0], spot.points[1] - gap.normal * radii[1]];
    }
    let mut kept =
        if spots.len() > 4 { spread(&spots, gap.normal) } else { spots.iter().copied().collect() };
    let is_deepest = |spot: &Spot| spot.depth >= -gap.distance - tolerance;
    if !kept.iter().any(is_deepest) {
        let deepest = spots.iter().copied().find(is_deepest).unwrap_or_else(|| {
            let points = if gap.points[0].x.is_nan() {
                pair.gap(Detail::Contact).points
            } else {
                gap.points
            };
            Spot {
                points: [points[0], points[1] + pair.offset],
                depth: -gap.distance,
                features: [FACE; 2],
            }
        });
        if kept.try_push(deepest).is_err() {
            let nearest = (1..4).fold(0, |best, at| {
                if apart(&kept[at], &deepest) < apart(&kept[best], &deepest) { at } else { best }
            });
            kept[nearest] = deepest;
        }
    }
    for end in 1..kept.len() {
        for at in (0..end).rev() {
            if kept[at].features > kept[at + 1].features {
                kept.swap(at, at + 1);
            }
        }
    }
    kept
}

/// Points of the two cores that are `depth` apart along `normal`, each from its own origin.
pub(super) fn deepest_core_points(pair: &Pair, normal: Vec3, depth: f64) -> Option<[Vec3; 2]> {
    let mut spots = Spots::new();
    core_spots(pair, normal, depth - 4.0 * pair.slop, &mut spots);
    // The middle of a face that is evenly deep says more than one of its corners.
    let deepest = spots.iter().filter(|spot| spot.depth <= depth + 4.0 * pair.slop);
    let (sum, count) =
        deepest.fold((Vec3::ZERO, 0.0), |(sum, count), spot| (sum + spot.points[0], count + 1.0));
    (count > 0.0).then(|| [sum / count, sum / count - normal * depth - pair.offset])
}

/// Where the cores overlap by at least `min_depth`.
#[inline]
fn core_spots(pair: &Pair, normal: Vec3, min_depth: f64, spots: &mut Spots) {
    if !box_spots(pair, normal, min_depth, spots) {
        patch_spots(pair, normal, min_depth, spots);
    }
}

/// Which piece clips the other: the one whose face lies flatter to the contact. A tie must not flicker.
#[inline(always)]
fn clipping_side(pair: &Pair, flatness: [f64; 2]) -> usize {
    let is_tie = (flatness[0] - flatness[1]).abs() < 1e-3;
    let is_larger = pair.second.size > pair.first.size * 1.001;
    let prefers_second = (is_tie & is_larger) | (!is_tie & (flatness[1] > flatness[0]));
    usize::from(pair.second.is_half_space() | (prefers_second & !pair.first.is_half_space()))
}

/// The same for two boxes that turn whole faces to each other. Returns whether they are such.
#[inline]
pub(crate) fn box_spots(pair: &Pair, normal: Vec3, min_depth: f64, spots: &mut Spots) -> bool {
    if !matches!((pair.first.core, pair.second.core), (Core::Cuboid, Core::Cuboid))
        || pair.is_curved()
    {
        return false;
    }
    let mut faces =
        [CuboidFace::toward(pair.first, normal), CuboidFace::toward(pair.second, -normal)];
    if !(faces[0].is_broad() & faces[1].is_broad()) {
        return false;
    }
    faces[1].center += pair.offset;
    let side = clipping_side(pair, [faces[0].flatness, faces[1].flatness]);
    let up = normal * [1.0, -1.0][side];
    box_faces::clip(
        [&faces[side], &faces[1 - side]],
        up,
        [-min_depth, pair.slop],
        |point, height, features| {
            let points = [
                point + normal * (height * -(side as f64)),
                point + normal * (height * (1 - side) as f64),
            ];
            let features = select_unpredictable(side == 0, features, [features[1], features[0]]);
            spots.push(Spot { points, depth: 0.0 - height, features });
        },
    );
    true
}

/// The same for any two pieces.
pub(crate) fn patch_spots(pair: &Pair, normal: Vec3, min_depth: f64, spots: &mut Spots) {
    let mut patches = [Patch::new(), Patch::new()];
    patches[0].fill(pair.first, normal);
    patches[1].fill(pair.second, -normal);
    patches[1].corners.iter_mut().for_each(|corner| corner.point += pair.offset);
    let flatness = [0, 1].map(|side| patches[side].normal.dot(normal).abs());
    let side = clipping_side(pair, flatness);
    let (clipper, subject) = (&patches[side], &patches[1 - side]);

    let mut add = |on_clipper: Vec3, on_subject: Vec3, [of_clipper, of_subject]: [u32; 2]| {
        let (points, features) = match side {
            0 => ([on_clipper, on_subject], [of_clipper, of_subject]),
            _ => ([on_subject, on_clipper], [of_subject, of_clipper]),
        };
        let depth = (points[0] - points[1]).dot(normal);
        // A segment is clipped as a polygon of two sides, which finds each crossing twice.
        if depth >= min_depth
            && (subject.corners.len() > 2 || spots.iter().all(|spot| spot.features != features))
        {
            spots.push(Spot { points, depth, features });
        }
    };
    if flatness[side] > 0.0 {
        let anchor =
            clipper.corners.first().map_or(pair.offset * side as f64, |corner| corner.point);
        let descent = clipper.normal / clipper.normal.dot(normal);
        let mut outlines = [Outline::new(), Outline::new()];
        for vertex in clip(subject, clipper, normal, pair.slop, &mut outlines) {
            add(
                vertex.point + normal * (anchor - vertex.point).dot(descent),
                vertex.point,
                vertex.features,
            );
        }
    } else if let (&[a, b], &[c, d]) = (&*clipper.corners, &*subject.corners) {
        along_edges([a, b], [c, d], normal, PARALLEL * pair.radius() + pair.tolerance(), &mut add);
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    point: Vec3,
    /// Of the clipper and of the subject.
    features: [u32; 2],
    /// The subject's edge on which the outline leaves here, or else the clipper's side by its index.
    leaves_on: Result<u32, u8>,
}

type Outline = ArrayVec<Vertex, MAX_SPOTS>;

/// The part of `subject` that is over `clipper`, seen along `normal` (Sutherland and Hodgman 1974).
#[inline]
fn clip<'a>(
    subject: &Patch,
    clipper: &Patch,
    normal: Vec3,
    slop: f64,
    [from, to]: &'a mut [Outline; 2],
) -> &'a Outline {
    let (mut from, mut to) = (from, to);
    let following =
        |corners: &[Corner], at: usize| corners[if at + 1 == corners.len() { 0 } else { at + 1 }];
    from.extend(subject.corners.iter().enumerate().map(|(at, corner)| Vertex {
        point: corner.point,
        features: [FACE, feature(corner.id, corner.id)],
        leaves_on: Ok(feature(corner.id, following(&subject.corners, at).id)),
    }));
    let sides = &clipper.corners[..];
    let [a, b, c, ..] = sides else { return from };
    let up = normal * (b.point - a.point).cross(c.point - a.point).dot(normal).signum();
    for (side, start) in sides.iter().enumerate() {
        let end = following(sides, side);
        let inward = up.cross(end.point - start.point);
        // A corner within rounding of a side is kept as it is, so that flush faces give no slivers.
        let (doubt, height) =
            (slop * inward.abs().sum(), |vertex: &Vertex| inward.dot(vertex.point - start.point));
        if from.iter().fold(true, |all, vertex| all & (height(vertex) >= -doubt)) {
            continue;
        }
        let Some(mut previous) = from.last().map(|&vertex| (vertex, height(&vertex))) else {
            break;
        };
        to.clear();
        for &vertex in from.iter() {
            let ((last, was), is) = (previous, height(&vertex));
            previous = (vertex, is);
            if was >= -doubt {
                let leaves_on =
                    if was <= doubt && is < -doubt { Err(side as u8) } else { last.leaves_on };
                let _ = to.try_push(Vertex { leaves_on, ..last });
            }
            if (was > doubt && is < -doubt) || (was < -doubt && is > doubt) {
                let features = match last.leaves_on {
                    Ok(edge) => [feature(start.id, end.id), edge],
                    Err(0) if side + 1 == sides.len() => [feature(end.id, end.id), FACE],
                    Err(other) => [feature(start.id, following(sides, other.into()).id), FACE],
                };
                let point = last.point + (vertex.point - last.point) * (was / (was - is));
                let _ = to.try_push(Vertex {
                    point,
                    features,
                    leaves_on: if was > 0.0 { Err(side as u8) } else { last.leaves_on },
                });
            }
        }
        std::mem::swap(&mut from, &mut to);
    }
    from
}

/// The ends of the stretch along which two edges lie against each other, to within `stray`.
fn along_edges(
    [a, b]: [Corner; 2],
    [c, d]: [Corner; 2],
    normal: Vec3,
    stray: f64,
    add: &mut impl FnMut(Vec3, Vec3, [u32; 2]),
) {
    let (along, other) = (b.point - a.point, d.point - c.point);
    if along.cross(other).length() >= PARALLEL * along.length() * other.length() {
        return;
    }
    let mut found = ArrayVec::<Vec3, 4>::new();
    for (own, [from, to], is_first) in
        [(a, [c, d], true), (b, [c, d], true), (c, [a, b], false), (d, [a, b], false)]
    {
        let foot = Edge::new(from.point, to.point).closest_to(own.point);
        let is_new = found.iter().all(|&point| (point - own.point).cross(normal).length() > stray);
        if is_new && (foot - own.point).cross(normal).length() <= stray {
            found.push(own.point);
            let features = [feature(own.id, own.id), feature(from.id, to.id)];
            if is_first {
                add(own.point, foot, features)
            } else {
                add(foot, own.point, [features[1], features[0]])
            }
        }
    }
}

fn apart(a: &Spot, b: &Spot) -> f64 {
    (a.points[0] - b.points[0]).length_squared()
}

/// Four of the spots that cover a large area. They are chosen by place and not by depth, which
/// rounding would reshuffle in a resting contact, and a near tie goes to the earlier.
fn spread(spots: &[Spot], normal: Vec3) -> ArrayVec<Spot, 4> {
    let first = best_by(spots, |spot| apart(spot, &spots[0]));
    let second = best_by(spots, |spot| apart(spot, first));
    let across = normal.cross(second.points[0] - first.points[0]);
    let left = best_by(spots, |spot| across.dot(spot.points[0] - first.points[0]));
    let right = best_by(spots, |spot| -across.dot(spot.points[0] - first.points[0]));
    let mut kept = ArrayVec::<Spot, 4>::new();
    for spot in [first, second, left, right] {
        if kept.iter().all(|other| other.features != spot.features) {
            kept.push(*spot);
        }
    }
    kept
}

#[inline(always)]
fn best_by(spots: &[Spot], score: impl Fn(&Spot) -> f64) -> &Spot {
    let (mut best, mut to_beat) = (0, f64::NEG_INFINITY);
    for (at, score) in spots.iter().map(score).enumerate() {
        let is_better = score > to_beat;
        best = select_unpredictable(is_better, at, best);
        to_beat = [to_beat, score + 1e-3 * score.abs()][usize::from(is_better)];
    }
    &spots[best]
}

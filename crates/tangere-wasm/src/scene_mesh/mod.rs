//! A mesh from a scene, where nobody says whether it is closed or convex.

// The library's own, which it does not export.
#[path = "../../../tangere/src/shape/mesh/edges.rs"]
mod edges;
mod seams;

use std::cell::OnceCell;

use tangere::{Error, ErrorKind, Pose, Shape};

use self::seams::Seams;

type Point = [f64; 3];

/// A mesh counts as convex if no dent is deeper than this share of the way to its middle. That
/// leaves room for `f32`, in which a sphere's quads are not quite flat.
const DENT: f64 = 1e-5;

pub(crate) struct SceneMesh {
    pub(crate) shape: Shape,
    seams: Seams,
    hull: OnceCell<Option<Shape>>,
}

impl SceneMesh {
    /// A solid if the mesh is closed, as it is or with its seams welded, and otherwise a surface.
    pub(crate) fn new(vertices: &[Point], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let (shape, seams) = match Shape::solid(vertices, triangles) {
            Err(error) if error.kind() == ErrorKind::Open => {
                let seams = Seams::find(vertices, triangles);
                match seams.weld(vertices).filter(|_| seams.close_the_mesh()) {
                    Some(welded) => (Shape::solid(&welded, triangles)?, seams),
                    None => (Shape::mesh(vertices, triangles)?, seams),
                }
            }
            solid => (solid?, Seams::default()),
        };
        Ok(Self { shape, seams, hull: OnceCell::new() })
    }

    /// Refits the tree, unless the mesh may have opened or closed.
    pub(crate) fn with_vertices(&self, vertices: &[Point]) -> Option<Self> {
        let shape = self.shape.with_vertices(&self.seams.weld(vertices)?).ok()?;
        Some(Self { shape, seams: self.seams.clone(), hull: OnceCell::new() })
    }

    /// The convex hull, if that is the same solid. Its contacts part the whole mesh, where those of
    /// the mesh part one triangle.
    pub(crate) fn hull(&self) -> Option<&Shape> {
        self.hull.get_or_init(|| same_hull(&self.shape)).as_ref()
    }
}

fn same_hull(shape: &Shape) -> Option<Shape> {
    if !shape.is_solid() {
        return None;
    }
    let ids = 0..shape.triangle_count() as u32;
    let triangles: Vec<[Point; 3]> =
        ids.filter_map(|id| Some(shape.triangle_at(id)?.corners())).collect();
    let (middle, solid) = (mean(triangles.as_flattened()), shape.at(Pose::IDENTITY));
    let from_middle = |triangle: &[Point; 3], share: f64| {
        let center = mean(triangle);
        [0, 1, 2].map(|axis| middle[axis] + (center[axis] - middle[axis]) * share)
    };
    // Most meshes that are not convex fail this, before the cost of a hull.
    let mut sample = triangles.iter().step_by(triangles.len() / 32 + 1);
    if !sample.all(|triangle| solid.contains_point(from_middle(triangle, 0.5))) {
        return None;
    }
    let hull = Shape::convex_hull(triangles.as_flattened()).ok()?;
    let is_sunken =
        |triangle| hull.at(Pose::IDENTITY).contains_point(from_middle(triangle, 1.0 + DENT));
    (!triangles.iter().any(is_sunken)).then_some(hull)
}

fn mean(points: &[Point]) -> Point {
    [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

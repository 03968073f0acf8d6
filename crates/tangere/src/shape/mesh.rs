//! Triangle meshes: the caller's vertices and triangles, and a tree over them.

use std::sync::{Arc, OnceLock};

use fearless_simd::{Simd, f64x4};

pub(crate) use super::topology::Inside;
use super::topology::Topology;
use crate::bvh::discs::Discs;
use crate::bvh::space::Space;
use crate::bvh::{MAX_ITEMS, Tree};
use crate::error::{Error, ErrorKind};
use crate::math::aabb::Aabb;
use crate::math::buffers::{Indices, Vertices};
use crate::math::vector::span;
use crate::math::{Corners, Vec3, threads};

/// Below this many triangles, a second thread costs more than it saves.
const PARALLEL_GRAIN: usize = 4096;

struct Surface {
    vertices: Vec<Vec3>,
    triangles: Arc<Vec<[u32; 3]>>,
}

impl Surface {
    #[inline(always)]
    fn corners(&self, id: u32) -> Corners {
        let [a, b, c] = self.triangles[id as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// The bounds of the triangles, which leave out unused vertices, and a space that covers them.
    fn extent(&self) -> (Aabb, Space) {
        let count = self.triangles.len();
        let bounds =
            (0..count as u32).fold(Aabb::EMPTY, |all, id| all.including(span(&self.corners(id))));
        (bounds, Space::covering(&bounds, count, |id| self.corners(id as u32)[0]))
    }

    fn anchor_span<'a>(&'a self, topology: &'a Topology) -> impl Fn(u32) -> [Vec3; 2] + Sync + 'a {
        |piece| [self.corners(topology.anchors[piece as usize])[0]; 2]
    }
}

pub(crate) struct Mesh {
    surface: Surface,
    topology: Arc<Topology>,
    pub(crate) bounds: Aabb,
    pub(crate) tree: Tree,
    /// Over one point of each connected piece, in the same space as `tree`. A piece that does not
    /// cross a solid's surface is inside it exactly if that point is.
    pub(crate) anchors: Tree,
    discs: OnceLock<Discs>,
}

impl Mesh {
    pub(super) fn new(vertices: Vertices, indices: Indices, solid: bool) -> Result<Self, Error> {
        let count = indices.triangle_count(vertices.len())?;
        if count == 0 {
            let message = format_args!("the mesh has no triangles");
            return Err(Error::new(ErrorKind::Empty, "triangles", message));
        }
        for (argument, length, most) in
            [("triangles", count, MAX_ITEMS), ("vertices", vertices.len(), 3 * MAX_ITEMS)]
        {
            if length > most {
                let message =
                    format_args!("the mesh has {length} {argument}, but the limit is {most}");
                return Err(Error::new(ErrorKind::Limit, argument, message));
            }
        }
        let triangles = Arc::new(indices.checked(vertices.len())?);
        let surface = Surface { vertices: vertices.checked("vertices")?, triangles };

        let join = || Topology::new(&surface.vertices, &surface.triangles, solid);
        let build = || {
            let (bounds, space) = surface.extent();
            (bounds, Tree::build(count, space, |id| span(&surface.corners(id))))
        };
        let (topology, (bounds, tree)) = if count > PARALLEL_GRAIN && threads::available() {
            let (built, topology) = threads::join(build, join);
            (topology?, built)
        } else {
            (join()?, build())
        };
        let anchors =
            Tree::build(topology.anchors.len(), tree.space, surface.anchor_span(&topology));
        Ok(Self {
            surface,
            topology: Arc::new(topology),
            bounds,
            tree,
            anchors,
            discs: OnceLock::new(),
        })
    }

    pub(super) fn with_vertices(&self, vertices: Vertices) -> Result<Self, Error> {
        let (given, needed) = (vertices.len(), self.surface.vertices.len());
        if given != needed {
            let message = format_args!("there are {given} new vertices, but the mesh has {needed}");
            return Err(Error::new(ErrorKind::Length, "vertices", message).at(given.min(needed)));
        }
        let surface = Surface {
            vertices: vertices.checked("vertices")?,
            triangles: self.surface.triangles.clone(),
        };
        let (bounds, space) = surface.extent();
        let (topology, anchors) = if self.topology.holds_for(&surface.vertices) {
            let mut anchors = self.anchors.clone();
            anchors.refit(space, surface.anchor_span(&self.topology));
            (self.topology.clone(), anchors)
        } else {
            let topology =
                Topology::new(&surface.vertices, &surface.triangles, self.inside().is_some())?;
            let anchors =
                Tree::build(topology.anchors.len(), space, surface.anchor_span(&topology));
            (Arc::new(topology), anchors)
        };
        let mut tree = self.tree.clone();
        tree.refit(space, |id| span(&surface.corners(id)));
        Ok(Self { surface, topology, bounds, tree, anchors, discs: OnceLock::new() })
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.surface.triangles.len()
    }

    #[inline(always)]
    pub(crate) fn corners(&self, id: u32) -> Corners {
        self.surface.corners(id)
    }

    #[inline(always)]
    pub(crate) fn four_corners<S: Simd>(
        &self,
        simd: S,
        [a, b, c, d]: [u32; 4],
    ) -> Corners<f64x4<S>> {
        Vec3::gather_corners(
            simd,
            [&self.corners(a), &self.corners(b), &self.corners(c), &self.corners(d)],
        )
    }

    /// The rule for the inside, if this is a solid.
    #[inline]
    pub(crate) fn inside(&self) -> Option<Inside> {
        self.topology.inside
    }

    /// The triangle whose first corner stands for a piece in [`Self::anchors`].
    pub(crate) fn anchor(&self, piece: u32) -> u32 {
        self.topology.anchors[piece as usize]
    }

    /// Built by the first call: they take nearly as much memory as the tree.
    pub(crate) fn discs(&self) -> &Discs {
        self.discs.get_or_init(|| Discs::new(&self.tree, |id| self.corners(id)))
    }

    pub(crate) fn discs_if_built(&self) -> Option<&Discs> {
        self.discs.get()
    }
}

//! The triangles of one primitive, as a viewer shows them before any animation.

use tangere::Pose;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Primitive, Whole};
use super::draco::Decoded;
use crate::error::{Result, fault};
use crate::faces;
use crate::limits::checked_position;
use crate::model::Mesh;
use crate::subset::Subsets;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    List,
    Strip,
    Fan,
}

/// How a node bends its mesh.
pub(super) struct Deformation<'a> {
    /// Of the morph targets.
    pub(super) weights: &'a [f64],
    /// For each joint of a skin, the map from the mesh to the world.
    pub(super) joints: Option<&'a [Pose]>,
}

/// The mode and the positions' accessor, unless the primitive is points or lines or has no positions.
fn surface(primitive: &Primitive) -> Result<Option<(Mode, Whole)>> {
    let mode = match primitive.mode.map_or(4, |mode| mode.0) {
        0..4 => return Ok(None),
        4 => Mode::List,
        5 => Mode::Strip,
        6 => Mode::Fan,
        mode => return Err(fault!("{mode} is not a primitive mode")),
    };
    Ok(primitive.attributes.get("POSITION").map(|&positions| (mode, positions)))
}

/// The bytes that a primitive says that it decodes to.
pub(super) fn declared_size(buffers: &Buffers, primitive: &Primitive) -> usize {
    let Ok(Some((mode, positions))) = surface(primitive) else { return 0 };
    let count = |Whole(at)| buffers.document.accessors.get(at).map_or(0, |found| found.count.0);
    let corners = count(primitive.indices.unwrap_or(positions));
    let triangles = if mode == Mode::List { corners / 3 } else { corners };
    let vertices = count(positions).min(corners).saturating_mul(size_of::<[f64; 3]>());
    vertices.saturating_add(triangles.saturating_mul(size_of::<[u32; 3]>()))
}

pub(super) fn read(
    buffers: &Buffers,
    primitive: &Primitive,
    deformation: &Deformation,
    subsets: &mut Subsets,
) -> Result<Mesh> {
    let Some((mode, _)) = surface(primitive)? else { return Ok(Mesh::EMPTY) };
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|extension| Decoded::new(buffers, extension)).transpose()?;
    let reader = Reader { buffers, primitive, draco };
    let Some(positions) = reader.attribute::<3>("POSITION")? else { return Ok(Mesh::EMPTY) };

    let mut triangles = reader.triangles(mode, positions.count)?;
    if mode == Mode::Strip {
        triangles.retain(|corners| !faces::is_stitch(corners.map(|at| positions.get(at as usize))));
    }
    let used = subsets.renumber(&mut triangles, positions.count);
    let mut vertices = Vertices {
        positions: used.iter().map(|&vertex| positions.get(vertex as usize)).collect(),
        used,
        count: positions.count,
    };
    reader.morph(&mut vertices, deformation.weights)?;
    if let Some(joints) = deformation.joints {
        reader.skin(&mut vertices, joints)?;
    }
    for (&position, vertex) in vertices.positions.iter().zip(&vertices.used) {
        checked_position(position).map_err(|fault| fault.at(format_args!("vertex {vertex}")))?;
    }
    Ok(Mesh { vertices: vertices.positions, triangles })
}

/// The vertices that triangles use.
struct Vertices {
    positions: Vec<[f64; 3]>,
    /// The number of each in the accessors, which have `count` elements.
    used: Vec<u32>,
    count: usize,
}

struct Reader<'a> {
    buffers: &'a Buffers<'a>,
    primitive: &'a Primitive,
    draco: Option<Decoded<'a>>,
}

impl<'a> Reader<'a> {
    fn attribute<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'a, N>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        if let Some(draco) = &self.draco
            && let Some(decoded) = draco.attribute(self.buffers, name, index)?
        {
            return Ok(Some(decoded));
        }
        Accessor::open(self.buffers, index).map(Some)
    }

    fn triangles(&self, mode: Mode, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let checked = |index| faces::corner(index, vertex_count);
        let (mode, corners): (_, Vec<u32>) = match (&self.draco, self.primitive.indices) {
            (Some(draco), _) => {
                // The counts that were paid for beforehand do not bind the decoder.
                let size = draco.triangle_count() * size_of::<[u32; 3]>()
                    + vertex_count * size_of::<[f64; 3]>();
                let unpaid = size.saturating_sub(declared_size(self.buffers, self.primitive));
                self.buffers.budget().spend::<u8>(unpaid)?;
                (Mode::List, draco.corners(vertex_count)?)
            }
            (None, Some(indices)) => {
                let indices = Accessor::<1>::open(self.buffers, indices)?;
                (mode, indices.indices()?.map(checked).collect::<Result<_>>()?)
            }
            (None, None) => (mode, (0..vertex_count as i64).map(checked).collect::<Result<_>>()?),
        };
        match (mode, corners.as_chunks()) {
            (Mode::List, (triangles, [])) => Ok(triangles.to_vec()),
            (Mode::List, _) => Err(fault!("its {} corners are not a multiple of 3", corners.len())),
            (Mode::Strip, _) => Ok(faces::strip(&corners).collect()),
            (Mode::Fan, _) => {
                Ok(corners.windows(2).skip(1).map(|side| [side[0], side[1], corners[0]]).collect())
            }
        }
    }

    fn morph(&self, vertices: &mut Vertices, weights: &[f64]) -> Result {
        for (target, &weight) in self.primitive.targets.iter().zip(weights) {
            let Some(&index) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
            self.buffers.budget().spend::<[f32; 3]>(vertices.used.len())?;
            let moves = Accessor::<3>::open(self.buffers, index)?;
            let moves = moves.for_each_of(vertices.count, "a morph target")?;
            for (position, &vertex) in vertices.positions.iter_mut().zip(&vertices.used) {
                add_scaled(position, moves.get(vertex as usize), weight);
            }
        }
        Ok(())
    }

    fn skin(&self, vertices: &mut Vertices, joints: &[Pose]) -> Result {
        let mut sums = vec![([0.0; 3], 0.0); vertices.used.len()];
        for set in 0.. {
            let [numbers, weights] = ["JOINTS", "WEIGHTS"].map(|name| {
                let name = format!("{name}_{set}");
                let found = self.attribute::<4>(&name)?;
                found.map(|accessor| accessor.for_each_of(vertices.count, &name)).transpose()
            });
            let Some((numbers, weights)) = numbers?.zip(weights?) else { break };
            self.buffers.budget().spend::<[f32; 8]>(vertices.used.len())?;
            for (at, (sum, total)) in sums.iter_mut().enumerate() {
                let vertex = vertices.used[at] as usize;
                let pulls = numbers.get(vertex).into_iter().zip(weights.get(vertex));
                for (number, weight) in pulls.filter(|&(_, weight)| weight != 0.0) {
                    let is_whole = number as usize as f64 == number;
                    let joint =
                        joints.get(number as usize).filter(|_| is_whole).ok_or_else(|| {
                            fault!(
                                "vertex {vertex} uses joint {number}, but the skin has {}",
                                joints.len()
                            )
                        })?;
                    add_scaled(sum, joint.transform_point(vertices.positions[at]), weight);
                    *total += weight;
                }
            }
        }
        // Quantised weights add up to only about 1.
        for (position, (sum, total)) in vertices.positions.iter_mut().zip(sums) {
            if total != 0.0 {
                *position = sum.map(|value| value / total);
            }
        }
        Ok(())
    }
}

fn add_scaled(sum: &mut [f64; 3], term: [f64; 3], factor: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

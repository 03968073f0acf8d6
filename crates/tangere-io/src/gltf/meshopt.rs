//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::document::Meshopt;
use crate::error::{Result, fault, quoted};
use crate::limits::Budget;

/// The codec spends at least two bits on a block of 256 bytes.
const BEST_RATIO: usize = 1024;

pub(super) fn decode(view: &Meshopt, packed: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    let size = count.saturating_mul(stride);
    if size / BEST_RATIO > packed.len() {
        let length = packed.len();
        return Err(fault!("{length} bytes of meshopt data cannot hold {count} elements"));
    }
    budget.spend::<u8>(size)?;

    let decompress = match &*view.mode {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        mode => return Err(fault!(Unsupported, "{} is not a known meshopt mode", quoted(mode))),
    };
    let unfilter = match view.filter.as_deref().unwrap_or("NONE") {
        "NONE" => |_: &mut [u8], _, _, _: &mut Workspace| Ok(()),
        "EXPONENTIAL" => codec::decode_filter_exp,
        "QUATERNION" => codec::decode_filter_quat,
        "OCTAHEDRAL" => codec::decode_filter_oct,
        name => return Err(fault!(Unsupported, "{} is not a known meshopt filter", quoted(name))),
    };
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    decompress(count, stride, packed, workspace)
        .and_then(|mut bytes| unfilter(&mut bytes, count, stride, workspace).map(|()| bytes))
        .map_err(|error| fault!("the meshopt data is damaged: {error}"))
}

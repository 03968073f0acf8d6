//! What a PLY file says that it holds.

use crate::error::{Result, fault, quoted};
use crate::scalar::{ByteOrder, Scalar};
use crate::scanner::Scanner;
use crate::text;

pub(super) struct Header {
    /// None for text.
    pub(super) order: Option<ByteOrder>,
    pub(super) elements: Vec<Element>,
}

pub(super) struct Element {
    /// In lower case.
    pub(super) name: String,
    pub(super) count: usize,
    pub(super) properties: Vec<Property>,
}

pub(super) struct Property {
    pub(super) role: Role,
    /// The type of a list's length.
    pub(super) list: Option<Scalar>,
    pub(super) scalar: Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Coordinate(usize),
    Polygon,
    Strips,
    Other,
}

impl Header {
    pub(super) fn read(scanner: &mut Scanner) -> Result<Self> {
        let magic = scanner.any_word().unwrap_or_default();
        if !magic.eq_ignore_ascii_case("ply") {
            return Err(fault!("the file starts with {}, not \"ply\"", quoted(magic)));
        }
        let (mut format, mut elements) = (None, Vec::<Element>::new());
        loop {
            scanner.finish_line();
            let ended = || fault!("the file ends before \"end_header\"; it is cut short");
            match &*scanner.any_word().ok_or_else(ended)?.to_ascii_lowercase() {
                "format" => format = Some(byte_order(&word(scanner)?)?),
                "element" => {
                    let (name, count) = (word(scanner)?, text::count(&word(scanner)?)?);
                    elements.push(Element { name, count, properties: Vec::new() });
                }
                "property" => elements
                    .last_mut()
                    .ok_or_else(|| fault!("a property comes before any element"))?
                    .add_property(scanner)?,
                "end_header" => break,
                // Comments, some of them without their keyword.
                _ => {}
            }
        }
        elements.iter().try_for_each(Element::check)?;
        if elements.iter().filter(|element| element.name == "vertex").count() > 1 {
            return Err(fault!("the header has two vertex elements"));
        }
        Ok(Self { order: format.ok_or_else(|| fault!("the header names no format"))?, elements })
    }

    pub(super) fn vertex_count(&self) -> usize {
        let vertices = self.elements.iter().find(|element| element.name == "vertex");
        vertices.map_or(0, |element| element.count)
    }
}

impl Element {
    fn add_property(&mut self, scanner: &mut Scanner) -> Result {
        let (list, scalar) = match &*word(scanner)? {
            "list" => (Some(scalar(&word(scanner)?)?), scalar(&word(scanner)?)?),
            name => (None, scalar(name)?),
        };
        let role = match (&*self.name, &*word(scanner)?, list) {
            ("vertex", "x", None) => Role::Coordinate(0),
            ("vertex", "y", None) => Role::Coordinate(1),
            ("vertex", "z", None) => Role::Coordinate(2),
            ("face", "vertex_indices" | "vertex_index", Some(_)) => Role::Polygon,
            ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Role::Strips,
            _ => Role::Other,
        };
        self.properties.push(Property { role, list, scalar });
        Ok(())
    }

    fn check(&self) -> Result {
        let needs: &[_] = match &*self.name {
            _ if self.count == 0 => &[],
            "vertex" => &[
                ("x", Role::Coordinate(0)),
                ("y", Role::Coordinate(1)),
                ("z", Role::Coordinate(2)),
            ],
            "face" => &[("vertex_indices", Role::Polygon)],
            "tristrips" => &[("vertex_indices", Role::Strips)],
            _ => &[],
        };
        needs.iter().try_for_each(|&(name, role)| {
            match self.properties.iter().filter(|property| property.role == role).count() {
                1 => Ok(()),
                count => Err(fault!(
                    "the {} element needs 1 property {name}, but has {count}",
                    self.name
                )),
            }
        })
    }
}

fn word(scanner: &mut Scanner) -> Result<String> {
    Ok(scanner.word().ok_or_else(|| fault!("the line ends too soon"))?.to_ascii_lowercase())
}

fn byte_order(format: &str) -> Result<Option<ByteOrder>> {
    match format {
        "ascii" => Ok(None),
        "binary_little_endian" => Ok(Some(ByteOrder::Little)),
        "binary_big_endian" => Ok(Some(ByteOrder::Big)),
        _ => Err(fault!("{} is not a PLY format", quoted(format))),
    }
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => return Err(fault!("{} is not a PLY type", quoted(name))),
    })
}

//! Reads an OBJ file's statements into lists of vertices and faces, much as the file has them.

use crate::statements::{self, Statement};
use mortise_sdk::prelude::*;
use std::collections::HashMap;
use std::ops::Range;

/// Stands for the texture coordinate or normal that a corner does not have.
pub const ABSENT: u32 = u32::MAX;

/// Indices from 0. They may be out of range, because a face can come before its vertices.
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

pub struct Face {
    pub corners: Range<u32>,
    /// Its place in [`Model::materials`].
    pub material: u32,
    /// Its smoothing group, or 0 if it is flat.
    pub smoothing: u32,
    pub line: u32,
    object: u32,
    group: u32,
}

#[derive(Default)]
pub struct Model {
    pub positions: Vec<Vec3>,
    /// In sRGB. It ends at the last position that has one.
    pub colors: Vec<Option<Vec4>>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    /// The arguments of each `mtllib`.
    pub libraries: Vec<String>,
    /// In each list of names the first is empty, for the faces that come before any name.
    pub materials: Vec<String>,
    objects: Vec<String>,
    groups: Vec<String>,
    faces: Vec<Face>,
}

impl Model {
    /// Each object that has faces. Maya and 3ds Max write no `o`, and there the groups are the objects.
    pub fn objects(&self) -> impl Iterator<Item = (&str, Vec<&Face>)> {
        let by_group = self.objects.len() == 1;
        let names = if by_group { &self.groups } else { &self.objects };
        let mut faces = vec![Vec::new(); names.len()];
        self.faces.iter().for_each(|face| faces[if by_group { face.group } else { face.object } as usize].push(face));
        names.iter().map(String::as_str).zip(faces).filter(|(_, faces)| !faces.is_empty())
    }
}

/// Names that a file can return to, and the one that is in force.
struct Names {
    numbers: HashMap<String, u32>,
    current: u32,
}

impl Default for Names {
    fn default() -> Self {
        Self { numbers: HashMap::from([(String::new(), 0)]), current: 0 }
    }
}

impl Names {
    fn select(&mut self, name: &str) {
        let next = self.numbers.len() as u32;
        self.current = *self.numbers.entry(name.into()).or_insert(next);
    }

    fn in_order(self) -> Vec<String> {
        let mut names: Vec<_> = self.numbers.into_iter().collect();
        names.sort_unstable_by_key(|(_, number)| *number);
        names.into_iter().map(|(name, _)| name).collect()
    }
}

#[derive(Default)]
struct Parser {
    model: Model,
    materials: Names,
    groups: Names,
    smoothing: u32,
    /// The first statement that is not OBJ, and its line.
    unknown: Option<(String, usize)>,
}

pub fn parse(import: &mut Import) -> Result<Model> {
    let mut parser = Parser::default();
    parser.model.objects.push(String::new());
    statements::read(&import.bytes()?, |statement| {
        if statement.line % 4096 == 0 {
            import.progress(statement.progress * 0.7)?;
        }
        parser.statement(statement, import)
    })?;
    if let Some((keyword, line)) = parser.unknown {
        if parser.model.positions.is_empty() {
            bail!("line {line}: it is not an OBJ file: it has no vertices, and {keyword:?} is not a statement");
        }
        import.warn(format_args!("unknown statements are left out, such as {keyword:?} on line {line}"));
    }
    let Model { corners, uvs, normals, .. } = &mut parser.model;
    if uvs.is_empty() && forget(corners.iter_mut().map(|corner| &mut corner.uv)) {
        import.warn("its faces name texture coordinates, but it has none");
    }
    if normals.is_empty() && forget(corners.iter_mut().map(|corner| &mut corner.normal)) {
        import.warn("its faces name normals, but it has none, so they are computed");
    }
    Ok(Model { materials: parser.materials.in_order(), groups: parser.groups.in_order(), ..parser.model })
}

/// Clears the indices into a list that has been stripped from the file, and says whether there were any.
fn forget<'a>(indices: impl Iterator<Item = &'a mut u32>) -> bool {
    indices.map(|index| std::mem::replace(index, ABSENT)).filter(|index| *index != ABSENT).count() > 0
}

impl Parser {
    fn statement(&mut self, statement: Statement, import: &mut Import) -> Result<()> {
        match statement.keyword {
            "v" => self.position(statement)?,
            "vt" => {
                let ([u, v], _) = at_least(statement, 1)?;
                self.model.uvs.push(Some(vec2(u, 1.0 - v)).filter(|uv| uv.is_finite()).unwrap_or_default());
            }
            "vn" => self.model.normals.push(Vec3::from(at_least(statement, 3)?.0).normalize_or_zero()),
            "f" | "fo" => self.face(statement, import)?,
            "o" => self.model.objects.push(statement.name().into()),
            "g" => self.groups.select(statement.name()),
            "usemtl" => self.materials.select(statement.name()),
            "mtllib" => self.model.libraries.push(statement.name().into()),
            "s" => {
                let group = statement.words().next().unwrap_or("off");
                self.smoothing = group.parse().unwrap_or(u32::from(!group.eq_ignore_ascii_case("off")));
            }
            // These only tell Wavefront's own renderer how finely to draw.
            "mg" | "lod" | "bevel" | "c_interp" | "d_interp" | "ctech" | "stech" => {}
            "p" | "l" => import.warn("points and lines are left out"),
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv" | "curv2" | "surf" | "parm" | "trim" | "hole"
            | "scrv" | "sp" | "end" | "con" => import.warn("free-form curves and surfaces are left out"),
            keyword => _ = self.unknown.get_or_insert_with(|| (keyword.chars().take(24).collect(), statement.line)),
        }
        Ok(())
    }

    fn position(&mut self, statement: Statement) -> Result<()> {
        let (numbers @ [x, y, z, red, green, blue, alpha], count) = at_least(statement, 3)?;
        if !numbers.iter().all(|number| number.is_finite()) {
            bail!("a vertex has a number that is not finite");
        }
        if count >= 6 {
            self.model.colors.resize(self.model.positions.len(), None);
            self.model.colors.push(Some(vec4(red, green, blue, if count == 7 { alpha } else { 1.0 })));
        }
        self.model.positions.push(vec3(x, y, z));
        Ok(())
    }

    fn face(&mut self, statement: Statement, import: &mut Import) -> Result<()> {
        let Model { positions, uvs, normals, corners, faces, objects, .. } = &mut self.model;
        let start = corners.len();
        for word in statement.words() {
            let mut parts = word.as_bytes().split(|byte| *byte == b'/');
            let position = index(parts.next().unwrap_or_default(), "vertex", positions.len())?;
            if position == ABSENT {
                bail!("the vertex index in {word:?} is out of range: vertices are counted from 1");
            }
            let mut optional = |what, so_far| match parts.next().unwrap_or_default() {
                [b'-', ..] if so_far == 0 => {
                    import.warn(format_args!("its faces count back to a {what}, but it has none before them"));
                    Ok(ABSENT)
                }
                text => index(text, what, so_far),
            };
            let (uv, normal) = (optional("texture coordinate", uvs.len())?, optional("normal", normals.len())?);
            corners.push(Corner { position, uv, normal });
        }
        if corners.len() - start < 3 {
            if statement.progress >= 1.0 || faces.is_empty() {
                bail!("a face needs 3 corners, but has {}", corners.len() - start);
            }
            corners.truncate(start);
            import.warn("faces with fewer than 3 corners are left out");
            return Ok(());
        }
        faces.push(Face {
            corners: start as u32..u32::try_from(corners.len())?,
            material: self.materials.current,
            smoothing: self.smoothing,
            line: statement.line as u32,
            object: objects.len() as u32 - 1,
            group: self.groups.current,
        });
        Ok(())
    }
}

fn at_least<const N: usize>(statement: Statement, least: usize) -> Result<([f32; N], usize)> {
    let (numbers, count) = statement.numbers()?;
    if count < least {
        bail!("{} needs {least} numbers, but has {count}", statement.keyword);
    }
    Ok((numbers, count))
}

/// An index from 0, or [`ABSENT`] for an empty one or 0. A negative one counts back from `so_far`.
fn index(text: &[u8], what: &str, so_far: usize) -> Result<u32> {
    let (backward, digits) = match text {
        [sign @ (b'-' | b'+'), digits @ ..] => (*sign == b'-', digits),
        digits => (false, digits),
    };
    let mut number = 0_u64;
    for digit in digits {
        if !digit.is_ascii_digit() {
            bail!("{:?} is not a {what} index", String::from_utf8_lossy(text));
        }
        number = number.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
    }
    if number == 0 {
        return Ok(ABSENT);
    }
    let index = if backward { (so_far as u64).checked_sub(number) } else { Some(number - 1) };
    match index.filter(|index| *index < ABSENT.into()) {
        Some(index) => Ok(index as u32),
        None => bail!("{what} index {} is out of range: there are {so_far} so far", String::from_utf8_lossy(text)),
    }
}

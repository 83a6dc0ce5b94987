//! Follows colours, which the library does not, to tell what a page's paint shows and what it hides.

use std::collections::HashSet;

use pdf_extract::{Dictionary, Document, Object, content::Operation};

use super::bounds::Bounds;

/// Of a colour's strongest ink, from 0 to 1.
const FAINTEST: f32 = 0.03;
/// Past this many, the last grows to hold the rest.
const MOST_GROUNDS: usize = 1000;

/// The state of one content stream.
pub struct Ink<'i> {
    now: Pen,
    saved: Vec<Pen>,
    solid_states: &'i SolidStates,
}

#[derive(Default, Clone, Copy)]
struct Pen {
    is_white: bool,
    is_pattern: bool,
    is_sheer: bool,
    /// As `Tr` sets it.
    mode: i64,
}

/// The names of graphics states that let nothing show through a fill, on any page.
pub struct SolidStates(HashSet<Vec<u8>>);

/// All that has been painted in another colour than the paper's.
#[derive(Default)]
pub struct Grounds(Vec<Bounds>);

impl<'i> Ink<'i> {
    /// A form may be drawn as faint as its page likes.
    pub fn new(solid_states: &'i SolidStates, is_form: bool) -> Self {
        Self { now: Pen { is_sheer: is_form, ..Pen::default() }, saved: Vec::new(), solid_states }
    }

    pub fn follow(&mut self, Operation { operator, operands }: &Operation) {
        let parts = || operands.iter().map(|part| part.as_float().unwrap_or(0.5));
        let name = operands.last().and_then(|operand| operand.as_name().ok());
        match (&**operator, operands.len()) {
            ("q", _) => self.saved.push(self.now),
            ("Q", _) => self.now = self.saved.pop().unwrap_or_default(),
            ("Tr", 1) => self.now.mode = operands[0].as_i64().unwrap_or_default(),
            ("gs", _) => self.now.is_sheer |= name.is_none_or(|name| !self.solid_states.0.contains(name)),
            ("g", 1) | ("rg" | "sc" | "scn", 3) => self.dip(parts().all(|light| light >= 1.0 - FAINTEST), false),
            ("k", 4) => self.dip(parts().all(|ink| ink <= FAINTEST), false),
            ("cs" | "sc" | "scn", _) => self.dip(false, name.is_some()),
            _ => {}
        }
    }

    pub fn is_white(&self) -> bool {
        self.now.is_white
    }

    pub fn is_opaque(&self) -> bool {
        !self.now.is_pattern && !self.now.is_sheer
    }

    /// A scan's own text is unpainted, and may be put down before its picture.
    pub fn leaves_no_mark(&self, has_pictures: bool) -> bool {
        (self.now.mode == 0 && self.now.is_white) || (self.now.mode == 3 && !has_pictures)
    }

    fn dip(&mut self, is_white: bool, is_pattern: bool) {
        self.now = Pen { is_white, is_pattern, ..self.now };
    }
}

impl SolidStates {
    pub fn of(pdf: &Document) -> Self {
        let owners = pdf.objects.values().filter_map(|object| object.as_dict().ok());
        let resources = owners.map(|owner| pdf.get_dict_in_dict(owner, b"Resources").unwrap_or(owner));
        let lists = resources.filter_map(|resources| pdf.get_dict_in_dict(resources, b"ExtGState").ok());
        let (mut solid, mut sheer) = (HashSet::new(), HashSet::new());
        for (list, (name, _)) in lists.flat_map(|list| list.iter().map(move |state| (list, state))) {
            let names = if pdf.get_dict_in_dict(list, name).is_ok_and(is_solid) { &mut solid } else { &mut sheer };
            names.insert(name.clone());
        }
        Self(&solid - &sheer)
    }
}

fn is_solid(state: &Dictionary) -> bool {
    state.iter().all(|(key, value)| match &key[..] {
        b"ca" => value.as_float().is_ok_and(|alpha| alpha >= 1.0),
        b"BM" | b"SMask" => matches!(value.as_name(), Ok(b"Normal" | b"None")),
        b"OP" | b"op" => *value == Object::Boolean(false),
        _ => true,
    })
}

impl Grounds {
    pub fn add(&mut self, ground: Bounds) {
        let crowded_out = if self.0.len() == MOST_GROUNDS { self.0.pop() } else { None };
        self.0.push(crowded_out.map_or(ground, |other| ground.around(other)));
    }

    /// Whether any reaches a letter that stands here.
    pub fn lie_under(&self, x: f64, y: f64, size: f64) -> bool {
        self.0.iter().any(|&ground| {
            let reach = Bounds { left: ground.left - size, bottom: ground.bottom - size, ..ground };
            ground.top - ground.bottom >= size / 2.0 && reach.holds((x, y))
        })
    }
}

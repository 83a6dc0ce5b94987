//! The few CSS properties that decide whether text is seen, and where its lines break.

bitflags::bitflags! {
    /// Each flag is decided by one property, so that the cascade can set and clear them apart.
    #[derive(Debug, Default, Clone, Copy, PartialEq)]
    pub struct Style: u32 {
        const NONE = 1;
        const BLOCK = 1 << 1;
        /// A flex or grid container, whose children are blocks.
        const FLEX = 1 << 2;
        const HIDDEN = 1 << 3;
        const TRANSPARENT = 1 << 4;
        const TINY = 1 << 5;
        const ABSOLUTE = 1 << 6;
        const FIXED = 1 << 7;
        const RELATIVE = 1 << 8;
        const FAR_SIDEWAYS = 1 << 9;
        const FAR_UP = 1 << 10;
        const OUTDENTED = 1 << 11;
        const CLIPPED = 1 << 12;
        const SHRUNK = 1 << 13;
        const NO_WIDTH = 1 << 14;
        const NO_HEIGHT = 1 << 15;
        const CROPS = 1 << 16;
        const PRE = 1 << 17;
        const ANIMATED = 1 << 18;
        /// Text in no colour, or in that of its background.
        const CAMOUFLAGED = 1 << 19;
        const WHITE = 1 << 20;
        /// Stands on something other than white.
        const PAINTED = 1 << 21;
    }
}

impl Style {
    pub const POSITIONED: Self = Self::ABSOLUTE.union(Self::FIXED);
    pub const FAR_OFF: Self = Self::FAR_SIDEWAYS.union(Self::FAR_UP);
    pub const INK: Self = Self::CAMOUFLAGED.union(Self::WHITE);
    pub const INHERITED: Self =
        Self::HIDDEN.union(Self::TINY).union(Self::OUTDENTED).union(Self::PRE).union(Self::INK).union(Self::PAINTED);
}

/// The effect of one rule or `style` attribute.
#[derive(Debug, Default, Clone, Copy)]
pub struct Declarations {
    pub decided: Style,
    pub values: Style,
    important: Style,
}

impl Declarations {
    pub fn parse(block: &str) -> Self {
        let block = block.to_ascii_lowercase();
        let mut all = Self::default();
        let (mut colour, mut background) = (None, None);
        for (property, value) in block.split(';').filter_map(|declaration| declaration.split_once(':')) {
            let property = property.rsplit('/').next().unwrap_or(property).trim();
            let (value, important) = value.split_once('!').map_or((value, false), |(value, _)| (value, true));
            match (property, value.trim()) {
                ("color", value) => colour = Some(canonical_colour(value)),
                ("background" | "background-color" | "background-image", value) => {
                    background = Some(canonical_colour(value));
                }
                (property, value) => all.declare(effect(property, value), important),
            }
        }
        let is_blank = |colour| matches!(colour, "white" | "transparent" | "none");
        all.values.set(Style::PAINTED, background.is_some_and(|background| !is_blank(background)));
        all.decided |= all.values & Style::PAINTED;
        if let Some(colour) = colour.filter(|colour| !matches!(*colour, "inherit" | "unset" | "initial")) {
            // Transparent text with a background is how gradient headings are made.
            let unseen = background.map_or(colour == "transparent", |background| background == colour);
            all.declare((Style::INK, only(Style::CAMOUFLAGED, unseen) | only(Style::WHITE, colour == "white")), false);
        }
        all
    }

    /// Applies declarations, given from the weakest to the strongest.
    pub fn cascade(style: Style, declarations: impl Iterator<Item = Self>) -> Style {
        let mut all = Self { values: style, ..Self::default() };
        for next in declarations {
            all.declare((next.decided - next.important, next.values), false);
            all.declare((next.important, next.values), true);
        }
        all.values
    }

    fn declare(&mut self, (decided, values): (Style, Style), important: bool) {
        let decided = if important { decided } else { decided - self.important };
        self.values = (self.values - decided) | (values & decided);
        self.decided |= decided;
        self.important |= only(decided, important);
    }
}

/// The flags that a declaration decides, and those of them that it sets.
fn effect(property: &str, value: &str) -> (Style, Style) {
    let flag = |flag: Style, on: bool| (flag, only(flag, on));
    let below = |limit: f32| pixels(value).is_some_and(|length| length < limit);
    let far = || pixels(value).is_some_and(|length| length <= -999.0 || length >= 9000.0);
    match property {
        "display" => (Style::NONE | Style::BLOCK | Style::FLEX, display(value)),
        "visibility" => flag(Style::HIDDEN, matches!(value, "hidden" | "collapse")),
        "content-visibility" if value == "hidden" => flag(Style::CLIPPED, true),
        "opacity" => flag(Style::TRANSPARENT, below(0.05)),
        "font-size" | "font" => flag(Style::TINY, below(3.0)),
        "position" => (Style::POSITIONED | Style::RELATIVE, position(value)),
        "left" | "right" => flag(Style::FAR_SIDEWAYS, far()),
        "top" => flag(Style::FAR_UP, below(-998.0)),
        "text-indent" | "margin-left" if below(-998.0) => flag(Style::OUTDENTED, true),
        "clip" | "clip-path" => flag(Style::CLIPPED, clips_all(value)),
        "width" | "max-width" => flag(Style::NO_WIDTH, below(1.5)),
        "height" | "max-height" => flag(Style::NO_HEIGHT, below(1.5)),
        // A box of no height with padding is how a video keeps its shape.
        "padding-bottom" | "padding-top" if value.ends_with('%') => flag(Style::NO_HEIGHT, false),
        "overflow" | "overflow-y" => flag(Style::CROPS, matches!(value, "hidden" | "clip")),
        "white-space" => flag(Style::PRE, value.starts_with("pre") || value == "break-spaces"),
        "transform" if value == "scale(0)" || value.contains("(-999") => flag(Style::SHRUNK, true),
        "transform" | "transition" | "animation" | "animation-name" | "will-change" => {
            flag(Style::ANIMATED, value != "none")
        }
        _ => Default::default(),
    }
}

fn only(flags: Style, on: bool) -> Style {
    if on { flags } else { Style::empty() }
}

fn display(value: &str) -> Style {
    match value {
        "none" => Style::NONE,
        "flex" | "grid" => Style::BLOCK | Style::FLEX,
        _ => only(Style::BLOCK, !value.contains("inline") && value != "contents"),
    }
}

fn position(value: &str) -> Style {
    match value {
        "absolute" => Style::ABSOLUTE,
        "fixed" => Style::FIXED,
        _ => only(Style::RELATIVE, value == "relative"),
    }
}

fn clips_all(value: &str) -> bool {
    match value.trim_end_matches(')').split_once('(') {
        Some(("rect", sides)) => sides.split([',', ' ']).filter_map(pixels).all(|side| side <= 1.0),
        Some(("inset", "50%" | "100%") | ("circle", "0")) => true,
        _ => false,
    }
}

/// A length or a bare number, roughly.
fn pixels(value: &str) -> Option<f32> {
    let unit = value.trim_start_matches(|character: char| character.is_ascii_digit() || ".-+".contains(character));
    let number: f32 = value[..value.len() - unit.len()].parse().ok()?;
    match unit {
        "" | "px" | "pt" => Some(number),
        "em" | "rem" | "vw" | "vh" => Some(number * 16.0),
        _ => (number == 0.0 && !unit.starts_with(' ')).then_some(0.0),
    }
}

fn canonical_colour(value: &str) -> &str {
    match value {
        "#fff" | "#ffffff" | "rgb(255,255,255)" | "rgb(255, 255, 255)" => "white",
        "#000" | "#000000" | "rgb(0,0,0)" | "rgb(0, 0, 0)" => "black",
        "rgba(0,0,0,0)" | "rgba(0, 0, 0, 0)" | "#0000" => "transparent",
        _ => value,
    }
}

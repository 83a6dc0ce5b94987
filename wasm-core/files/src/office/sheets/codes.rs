//! Reads the code of a number format, such as `#,##0.0" kg";[Red]-0.0`.

/// One of the parts between a code's semicolons.
#[derive(Default)]
pub struct Section {
    pub tokens: Vec<Token>,
    pub currency: Option<String>,
    pub is_for_text: bool,
    condition: Option<Condition>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token {
    /// Printed as it stands.
    Literal(char),
    /// `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    /// The bar of a fraction, or the `E+` of an exponent.
    Divider,
    /// `General` or `@`.
    Value,
    /// A letter for a part of a date or a time, in lower case.
    Unit(char),
}

/// As in `[<=100]`.
struct Condition {
    signs: String,
    bound: f64,
}

/// Excel takes no longer one.
const LONGEST_CODE: usize = 255;

/// There is always one.
pub fn sections(code: &str) -> Vec<Section> {
    let is_usable = !code.is_empty() && code.chars().nth(LONGEST_CODE).is_none() && !is_translated_general(code);
    let mut rest = if is_usable { code } else { "General" }.chars();
    let (mut sections, mut section) = (Vec::new(), Section::default());
    while let Some(sign) = rest.next() {
        let (tokens, ahead) = (&mut section.tokens, rest.as_str());
        match sign.to_ascii_lowercase() {
            ';' => sections.push(std::mem::take(&mut section)),
            '"' => tokens.extend(rest.by_ref().take_while(|it| *it != '"').map(Token::Literal)),
            '\\' => tokens.extend(rest.next().map(Token::Literal)),
            // These leave a gap as wide as the next character, or fill the cell with it.
            '_' => drop(rest.next()),
            '*' => tokens.extend(rest.next().map(|_| Token::Literal(' '))),
            '[' => section.read_brackets(&rest.by_ref().take_while(|it| *it != ']').collect::<String>()),
            '0' | '#' | '?' => tokens.push(Token::Digit(sign)),
            '1'..='9' if tokens.contains(&Token::Divider) => tokens.push(Token::Digit('#')),
            '.' => tokens.push(Token::Point),
            ',' => tokens.push(Token::Comma),
            '%' => tokens.push(Token::Percent),
            '@' => {
                tokens.push(Token::Value);
                section.is_for_text = true;
            }
            '/' if ahead.starts_with(|next: char| next.is_ascii_digit() || "#?".contains(next)) => {
                tokens.push(Token::Divider);
            }
            'e' if ahead.starts_with(['+', '-']) => tokens.push(Token::Divider),
            'g' if ahead.get(..6).is_some_and(|it| it.eq_ignore_ascii_case("eneral")) => {
                rest.nth(5);
                tokens.push(Token::Value);
            }
            unit @ ('y' | 'm' | 'd' | 'h' | 's') => tokens.push(Token::Unit(unit)),
            _ => tokens.push(Token::Literal(sign)),
        }
    }
    sections.push(section);
    sections
}

/// Such as "Standard" or "G/標準", which charts keep in their author's language.
fn is_translated_general(code: &str) -> bool {
    let is_word = code.chars().count() > 4 && code.chars().all(char::is_alphabetic);
    code.starts_with("G/") || (is_word && !["yy", "mmm", "dd"].iter().any(|part| code.to_lowercase().contains(part)))
}

impl Section {
    /// None if it has no condition.
    pub fn admits(&self, number: f64) -> Option<bool> {
        let Condition { signs, bound } = self.condition.as_ref()?;
        Some(signs.contains(match number {
            _ if number < *bound => '<',
            _ if number > *bound => '>',
            _ => '=',
        }))
    }

    pub fn has_unit(&self, unit: char) -> bool {
        self.tokens.contains(&Token::Unit(unit))
    }

    pub fn is_date(&self) -> bool {
        let has_digits = self.tokens.iter().any(|token| matches!(token, Token::Digit(_) | Token::Value));
        !has_digits && self.tokens.iter().any(|token| matches!(token, Token::Unit(_)))
    }

    fn read_brackets(&mut self, inside: &str) {
        let bound = inside.trim_start_matches(['<', '>', '=']);
        if let Some(currency) = inside.strip_prefix('$') {
            let name = currency.split('-').next().filter(|name| !name.is_empty());
            self.currency = name.map(str::to_owned).or(self.currency.take());
        } else if bound.len() < inside.len() {
            let signs = inside[..inside.len() - bound.len()].to_owned();
            self.condition = bound.trim().parse().ok().map(|bound| Condition { signs, bound });
        } else if let Some(unit) = "hms".chars().find(|unit| inside.chars().all(|it| it.eq_ignore_ascii_case(unit))) {
            self.tokens.push(Token::Unit(unit));
        }
    }
}

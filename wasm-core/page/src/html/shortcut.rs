//! Takes the plainest markup straight from the input, several times faster than html5ever's tokenizer,
//! which reads tags a character at a time. Whatever needs any care is left where it is, for that tokenizer.

use html5ever::{
    Attribute, QualName, ns,
    tendril::StrTendril,
    tokenizer::{Tag, TagKind, Token},
};

use crate::document::{Name, name};

/// Later attributes are dropped, since looking for repeated names takes quadratic time.
const MAX_ATTRIBUTES: usize = 256;

/// Removes a run of text, a tag or a comment from the start of `input`, which must be between two tokens.
pub fn token(input: &mut StrTendril) -> Option<Token> {
    let mut cursor = Cursor { input, at: 0 };
    let token = if cursor.rest().starts_with(b"<!") {
        cursor.comment()?
    } else if cursor.eat(b'<') {
        Token::TagToken(cursor.tag()?)
    } else {
        Token::CharacterTokens(cursor.text()?)
    };
    let length = cursor.at as u32;
    input.pop_front(length);
    Some(token)
}

/// Removes the text of a script, a style sheet or a `<noscript>`, up to the first place where it may end.
pub fn raw_text(input: &mut StrTendril, element: &str) -> Option<StrTendril> {
    let bytes = str::as_bytes(input);
    // Inside `<!--`, a script can hold an end tag that does not end it.
    let may_end = |at: &usize| match &bytes[at + 1..] {
        [b'/', name @ ..] => {
            name.get(..element.len()).is_some_and(|name| name.eq_ignore_ascii_case(element.as_bytes()))
        }
        after => after.starts_with(b"!--"),
    };
    let length = memchr::memchr_iter(b'<', bytes).find(may_end).filter(|length| *length > 0)? as u32;
    let text = input.subtendril(0, length);
    input.pop_front(length);
    Some(text)
}

struct Cursor<'i> {
    input: &'i StrTendril,
    at: usize,
}

impl Cursor<'_> {
    fn text(&mut self) -> Option<StrTendril> {
        let length = memchr::memchr2(b'<', b'&', self.rest()).filter(|length| *length > 0)?;
        self.verbatim(length)
    }

    /// Its words are dropped, since the tree keeps none.
    fn comment(&mut self) -> Option<Token> {
        let inside =
            self.rest().strip_prefix(b"<!--").filter(|inside| !matches!(inside, [b'>', ..] | [b'-', b'>', ..]))?;
        let length = memchr::memmem::find(inside, b"--").filter(|end| inside[*end..].starts_with(b"-->"))?;
        self.at += "<!--".len() + length + "-->".len();
        Some(Token::CommentToken(StrTendril::new()))
    }

    fn tag(&mut self) -> Option<Tag> {
        let kind = if self.eat(b'/') { TagKind::EndTag } else { TagKind::StartTag };
        let name = self.name().filter(|name| !changes_tokenizing(name))?;
        let mut tag = Tag { kind, name, self_closing: false, attrs: Vec::new(), had_duplicate_attributes: false };
        loop {
            let is_spaced = self.skip(|byte| byte.is_ascii_whitespace()) > 0;
            tag.self_closing = self.eat(b'/');
            if self.eat(b'>') {
                return Some(tag);
            }
            let attribute = self.attribute().filter(|_| is_spaced && !tag.self_closing && kind == TagKind::StartTag)?;
            if tag.attrs.len() < MAX_ATTRIBUTES && tag.attrs.iter().all(|earlier| earlier.name != attribute.name) {
                tag.attrs.push(attribute);
            }
        }
    }

    fn attribute(&mut self) -> Option<Attribute> {
        let name = QualName::new(None, ns!(), self.name()?);
        let value = if self.eat(b'=') { self.value()? } else { StrTendril::new() };
        Some(Attribute { name, value })
    }

    fn value(&mut self) -> Option<StrTendril> {
        let quote = *self.rest().first()?;
        let is_quoted = self.eat(b'"') || self.eat(b'\'');
        let length = match is_quoted {
            true => memchr::memchr(quote, self.rest())?,
            false => self
                .rest()
                .iter()
                .position(|byte| byte.is_ascii_whitespace() || *byte == b'>')
                .filter(|end| *end > 0)?,
        };
        let value = self.verbatim(length)?;
        self.at += usize::from(is_quoted);
        if memchr::memchr(b'&', str::as_bytes(&value)).is_none() {
            return Some(value);
        }
        value.split('&').skip(1).all(|after| after.starts_with("amp;")).then(|| value.replace("&amp;", "&").into())
    }

    /// A name that starts with a letter, and ends where the tokenizer would end it.
    fn name(&mut self) -> Option<Name> {
        let start = self.at;
        self.rest().first().filter(|first| first.is_ascii_alphabetic())?;
        self.skip(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b':'));
        Some(interned(&self.input[start..self.at]))
    }

    /// Shares the input's memory.
    fn verbatim(&mut self, length: usize) -> Option<StrTendril> {
        let is_verbatim = memchr::memchr2(b'\r', 0, &self.rest()[..length]).is_none();
        let start = self.at;
        self.at += length;
        is_verbatim.then(|| self.input.subtendril(start as u32, length as u32))
    }

    fn rest(&self) -> &[u8] {
        &str::as_bytes(self.input)[self.at..]
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.rest().first() == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> usize {
        let length = self.rest().iter().take_while(|byte| wanted(**byte)).count();
        self.at += length;
        length
    }
}

/// The commonest names are known without the hashing that any other takes.
fn interned(name: &str) -> Name {
    match name {
        "a" => name!("a"),
        "class" => name!("class"),
        "div" => name!("div"),
        "href" => name!("href"),
        "id" => name!("id"),
        "li" => name!("li"),
        "p" => name!("p"),
        "span" => name!("span"),
        _ if name.bytes().any(|byte| byte.is_ascii_uppercase()) => name.to_ascii_lowercase().into(),
        _ => name.into(),
    }
}

/// After these, the tree builder has orders for the tokenizer.
fn changes_tokenizing(tag: &Name) -> bool {
    matches!(
        &**tag,
        "script"
            | "style"
            | "title"
            | "textarea"
            | "noscript"
            | "iframe"
            | "xmp"
            | "noembed"
            | "noframes"
            | "plaintext"
    )
}

#[cfg(test)]
mod tests {
    use html5ever::tendril::TendrilSink;
    use proptest::{prelude::*, test_runner::RngSeed};

    use crate::{
        document::Builder,
        html::{build_tree, tree::Tree},
    };

    fn outline(tree: Tree) -> String {
        let mut builder = Builder::new();
        tree.write(&mut builder);
        format!("{:?}", builder.finish())
    }

    const PIECES: &str = "<p>|<p|<A|</a>|</p|<br/>|<svg>|<pre>|<table>|<td|<meta charset=x>|<title>|</title>|<style>p{}</style>|\
                          <script>a<b</script>|<script><!--<script></script>--></script>|<![CDATA[|<!--|-->|-|--!>|<|>|>|/|=|\"|'| | |\n|\r|\0|\
                          &|&amp;|&lt| a| B=c| a=\"x\"| d='&amp;y'|é";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_tree_is_the_one_that_html5ever_alone_builds(
            pieces in prop::collection::vec(prop::sample::select(PIECES.split('|').collect::<Vec<_>>()), 0..24),
        ) {
            let html = pieces.concat();
            let alone = html5ever::parse_document(Tree::new(&html), Default::default()).one(html.as_str());
            prop_assert_eq!(outline(build_tree(&html, true)), outline(alone));
        }
    }
}

//! An XML file as elements that know their lines.

use std::path::Path;
use std::sync::Arc;

use super::Outcome;
use super::keys::Keys;
use crate::scene::error::{SceneError, brief};
use crate::scene::format::files::Files;
use crate::scene::format::text::decode;

const MOST_BYTES: usize = 64 << 20;
const MOST_NODES: u32 = 1_000_000;
/// MuJoCo's parser goes no deeper either.
pub const MOST_DEPTH: usize = 500;
/// The parser compares each attribute of an element with all the others.
const MOST_ATTRIBUTES: usize = 200;

/// Where something was written.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

impl Place {
    pub fn fault(&self, cause: impl Into<String>) -> SceneError {
        SceneError::at_line(self.line, cause).in_file(&self.file)
    }
}

#[derive(Debug)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    pub line: usize,
}

#[derive(Debug)]
pub struct Element {
    /// A part of a xacro macro keeps its prefix.
    pub tag: String,
    pub place: Place,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
}

/// Without its comments and its declaration, which the robots' own parsers allow where XML does not. Lines are kept.
fn bare(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find('<') {
        let (before, tail) = rest.split_at(start);
        let marks = [("<!--", "-->"), ("<?xml", "?>")].into_iter().find(|marks| tail.starts_with(marks.0));
        kept += before;
        let Some((open, close)) = marks else {
            kept.push('<');
            rest = &tail[1..];
            continue;
        };
        let Some((inner, after)) = tail[open.len()..].split_once(close) else { return kept + tail };
        kept.extend(inner.matches('\n'));
        rest = after;
    }
    kept + rest
}

/// Where a tag begins that has too many attributes.
fn crowded_tag(text: &str) -> Option<usize> {
    let is_crowded = |tag: &&str| {
        let mut quote = None;
        let unquoted = tag.bytes().filter(|&byte| {
            let was_quoted = quote.is_some();
            quote = if quote == Some(byte) { None } else { quote.or(b"'\"".contains(&byte).then_some(byte)) };
            !was_quoted
        });
        unquoted.take_while(|&byte| byte != b'>').filter(|&byte| byte == b'=').count() > MOST_ATTRIBUTES
    };
    text.split('<').skip(1).find(is_crowded).map(|tag| tag.as_ptr().addr() - text.as_ptr().addr())
}

fn parse(text: &str, file: Arc<Path>) -> Outcome<Element> {
    let ends: Vec<_> = text.match_indices('\n').map(|end| end.0).collect();
    let line_at = |offset: usize| 1 + ends.partition_point(|&end| end < offset);
    if let Some(start) = crowded_tag(text) {
        return Err(SceneError::at_line(line_at(start), format!("has over {MOST_ATTRIBUTES} attributes in a tag")));
    }
    let options = roxmltree::ParsingOptions { nodes_limit: MOST_NODES, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(text, options).map_err(|error| match error {
        roxmltree::Error::DtdDetected => SceneError::new("has a DOCTYPE, which is not read: take it out"),
        roxmltree::Error::NodesLimitReached => SceneError::new(format!("has over {MOST_NODES} elements and texts")),
        roxmltree::Error::NoRootNode => SceneError::new("is empty"),
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            SceneError::at_line(line_at(text.trim_end().len()), "is cut short: an element or a comment is not closed")
        }
        _ => SceneError::at_line(error.pos().row as usize, format!("is not XML: {}", brief(&error.to_string()))),
    })?;
    let element = |node: roxmltree::Node<'_, '_>| {
        let is_macro = node.tag_name().namespace().is_some_and(|space| space.contains("xacro"));
        let attributes = node.attributes().filter(|own| own.namespace().is_none()).map(|own| Attribute {
            name: own.name().into(),
            value: own.value().into(),
            line: line_at(own.range().start),
        });
        Element {
            tag: [if is_macro { "xacro:" } else { "" }, node.tag_name().name()].concat(),
            place: Place { file: file.clone(), line: line_at(node.range().start) },
            attributes: attributes.collect(),
            children: Vec::new(),
        }
    };
    // The elements that are open, without recursion, as a page has a small stack.
    let (mut open, mut last) = (Vec::new(), (element(document.root_element()), document.root_element().children()));
    loop {
        if let Some(node) = last.1.find(roxmltree::Node::is_element) {
            open.push(std::mem::replace(&mut last, (element(node), node.children())));
            if open.len() > MOST_DEPTH {
                return Err(last.0.too_deep());
            }
        } else if let Some(parent) = open.pop() {
            let done = std::mem::replace(&mut last, parent).0;
            last.0.children.push(done);
        } else {
            return Ok(last.0);
        }
    }
}

/// The root element. Letters of an older encoding are lost, and are mostly in comments.
pub fn read(files: &Files, path: &Path) -> Outcome<Element> {
    let read = || {
        let bytes = files.read(files.stand_in(path))?;
        if bytes.len() > MOST_BYTES {
            return Err(SceneError::new(format!("is larger than the limit of {} MiB", MOST_BYTES >> 20)));
        }
        // Some exporters write the end of a C string too.
        parse(&bare(decode(&bytes)?.0.trim_end_matches(['\0', '\r', '\n'])), path.into())
    };
    read().map_err(|error| error.in_file(path))
}

impl Element {
    pub fn all<'a>(&'a self, tag: &'a str) -> impl DoubleEndedIterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|own| own.name == name).map(|own| &*own.value)
    }

    /// As in `<joint name="knee">`.
    pub fn title(&self) -> String {
        let name = self.text("name").map(|name| format!(" name={:?}", brief(name))).unwrap_or_default();
        format!("<{}{name}>", brief(&self.tag))
    }

    pub fn fault(&self, cause: impl AsRef<str>) -> SceneError {
        self.place.fault(format!("{} {}", self.title(), cause.as_ref()))
    }

    pub fn too_deep(&self) -> SceneError {
        self.fault(format!("lies deeper than the limit of {MOST_DEPTH}"))
    }

    pub fn unsupported(&self) -> SceneError {
        self.fault("is not supported")
    }

    pub fn keys(&self) -> Keys<'_> {
        Keys { defaults: &[], own: self }
    }
}

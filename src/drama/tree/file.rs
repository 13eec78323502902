//! A tree's file. It refers to plot points and actions by name, so it survives additions to its
//! drama.

use serde::{Deserialize, Serialize};

use super::{Flag, Node, Tree};
use crate::{
    drama::{Drama, file::item_a_line},
    game::{Error, json::Format, limits},
};

const FORMAT: Format = Format { kind: "policy", version: 1 };

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct TreeFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    format: String,
    /// The drama's name.
    drama: String,
    /// A test is followed by the branch in which it holds, and then by the other.
    nodes: Vec<Written>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Written {
    If(Flag<String>),
    Do(Vec<String>),
}

impl Written {
    fn read(&self, drama: &Drama) -> Result<Node, Error> {
        let point = |name: &String| drama.point_named(name).map(|point| point as u8);
        let action = |name: &String| {
            drama
                .choice_named(name)?
                .action()
                .ok_or_else(|| Error::new("\"used\" needs an action, and none is not one"))
        };
        Ok(match self {
            Self::If(flag) => Node::Test { flag: flag.convert(point, action)?, otherwise: 0 },
            Self::Do(names) => Node::Leaf(
                names.iter().map(|name| drama.choice_named(name)).collect::<Result<_, _>>()?,
            ),
        })
    }
}

impl Tree {
    /// The name of the drama that a tree's file is for.
    pub fn drama_of(text: &str) -> Result<String, Error> {
        FORMAT.parse(text).map(|file: TreeFile| file.drama)
    }

    pub fn to_json(&self, drama: &Drama) -> String {
        let nodes = self.nodes.iter().map(|node| match node {
            Node::Test { flag, .. } => Written::If(flag.named(drama)),
            Node::Leaf(choices) => Written::Do(
                choices.iter().map(|choice| drama.choice_name(*choice).into()).collect(),
            ),
        });
        item_a_line(&TreeFile {
            schema: None,
            format: FORMAT.tag(),
            drama: drama.file().name.clone(),
            nodes: nodes.collect(),
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        FORMAT.schema::<TreeFile>(generator)
    }

    pub fn from_json(text: &str, drama: &Drama) -> Result<Self, Error> {
        let file: TreeFile = FORMAT.parse(text)?;
        let location = |index: usize| match &drama.file().name {
            name if *name == file.drama => format!("node {}", index + 1),
            name => format!(
                "node {} (the policy is for {}, and this drama is {name})",
                index + 1,
                file.drama
            ),
        };
        // The tests whose second branch is still to come.
        let (mut nodes, mut waiting, mut depth) =
            (Vec::<Node>::new(), Vec::<(usize, usize)>::new(), 0);
        for (index, written) in file.nodes.iter().enumerate() {
            if let Some(Node::Leaf(_)) = nodes.last() {
                let Some((Node::Test { otherwise, .. }, level)) =
                    waiting.pop().map(|(test, it)| (&mut nodes[test], it))
                else {
                    return Err(
                        Error::new("the tree is complete before this node").at(location(index))
                    );
                };
                (*otherwise, depth) = (index, level);
            }
            if let Written::If(_) = written {
                depth += 1;
                limits::POLICY_DEPTH.check(depth).map_err(|error| error.at(location(index)))?;
                waiting.push((index, depth));
            }
            nodes.push(written.read(drama).map_err(|error| error.at(location(index)))?);
        }
        match waiting.last() {
            Some((test, _)) => {
                Err(Error::new("this test needs two branches after it").at(location(*test)))
            }
            None if nodes.is_empty() => Err(Error::new("the tree has no nodes")),
            None => Ok(Self { nodes }),
        }
    }
}

//! Converts Godot's values to Playact's.

use godot::prelude::*;
use playact::{Name, Point, Value, internal::game::json::INFINITY};
use rustc_hash::FxHashMap;

use crate::space::{Space, rounded};

/// Also ends the conversion of a dictionary or an array that contains itself.
const MOST_LEVELS: usize = 8;
const MOST_VALUES: usize = 10_000;
/// A larger whole number does not fit a float, and is sent as text.
const MOST_EXACT: u64 = 1 << 53;

pub type Fields = Vec<(Name, Value)>;

pub struct Converter<'a> {
    pub space: &'a Space,
    /// The entities' ids, by their nodes.
    pub ids: &'a FxHashMap<InstanceId, Name>,
}

impl Converter<'_> {
    /// Adds a value under its name, or its parts under dotted names. A vector is a place if its
    /// name says so, and otherwise a number for each axis.
    pub fn flatten(&self, name: &Name, value: &Variant, fields: &mut Fields) -> Result<(), String> {
        self.flatten_at(name, value, fields, 0)
    }

    fn flatten_at(
        &self,
        name: &Name,
        value: &Variant,
        fields: &mut Fields,
        level: usize,
    ) -> Result<(), String> {
        check_size(level, fields.len())?;
        let part = |key: &dyn std::fmt::Display| Name::from(format!("{name}.{key}"));
        match value.get_type() {
            VariantType::DICTIONARY => {
                for (key, item) in relaxed::<AnyDictionary>(value)?.iter_shared() {
                    self.flatten_at(&part(&key), &item, fields, level + 1)?;
                }
            }
            VariantType::ARRAY if has_dictionary(value) => {
                for (index, item) in relaxed::<AnyArray>(value)?.iter_shared().enumerate() {
                    self.flatten_at(&part(&index), &item, fields, level + 1)?;
                }
            }
            VariantType::VECTOR2 | VariantType::VECTOR2I if !name.contains("position") => {
                let Vector2 { x, y } = relaxed(value)?;
                fields.extend([(part(&"x"), axis(x)), (part(&"y"), axis(y))]);
            }
            VariantType::VECTOR3 | VariantType::VECTOR3I if !name.contains("position") => {
                let Vector3 { x, y, z } = relaxed(value)?;
                let axes = [("x", x), ("y", z), ("z", y)];
                fields.extend(axes.map(|(key, number)| (part(&key), axis(number))));
            }
            _ => fields.push((name.clone(), self.value_at(value, level, &mut 0)?)),
        }
        Ok(())
    }

    /// A single value, in which a vector is a place and a node is its entity's id.
    pub fn value(&self, value: &Variant) -> Result<Value, String> {
        self.value_at(value, 0, &mut 0)
    }

    fn value_at(&self, value: &Variant, level: usize, count: &mut usize) -> Result<Value, String> {
        *count += 1;
        check_size(level, *count)?;
        Ok(match value.get_type() {
            VariantType::NIL => Value::Null,
            VariantType::BOOL => value.booleanize().into(),
            VariantType::INT => match relaxed::<i64>(value)? {
                whole if whole.unsigned_abs() > MOST_EXACT => whole.to_string().into(),
                whole => (whole as f64).into(),
            },
            VariantType::FLOAT => number(relaxed(value)?),
            VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH => {
                value.to_string().into()
            }
            VariantType::COLOR => relaxed::<Color>(value)?.to_html().to_string().into(),
            VariantType::VECTOR2 | VariantType::VECTOR2I => {
                place(self.space.point_2d(relaxed(value)?))
            }
            VariantType::VECTOR3 | VariantType::VECTOR3I => {
                place(self.space.point_3d(relaxed(value)?))
            }
            VariantType::OBJECT => self.reference(value)?,
            VariantType::ARRAY
            | VariantType::PACKED_INT32_ARRAY
            | VariantType::PACKED_INT64_ARRAY
            | VariantType::PACKED_FLOAT32_ARRAY
            | VariantType::PACKED_FLOAT64_ARRAY
            | VariantType::PACKED_STRING_ARRAY
            | VariantType::PACKED_VECTOR2_ARRAY
            | VariantType::PACKED_VECTOR3_ARRAY => {
                let items = relaxed::<AnyArray>(value)?;
                let items = items.iter_shared().map(|item| self.value_at(&item, level + 1, count));
                items.collect::<Result<Vec<_>, _>>()?.into()
            }
            other => {
                let kind = godot::global::type_string(other.ord().into());
                return Err(format!("a {kind} cannot be sent"));
            }
        })
    }

    /// A node that has been freed or has left the tree is null, as a vanished entity is.
    fn reference(&self, value: &Variant) -> Result<Value, String> {
        // A freed object is false, and asking for its id would panic.
        let instance = value.booleanize().then(|| value.object_id()).flatten();
        let Some(instance) = instance else { return Ok(Value::Null) };
        if let Some(id) = self.ids.get(&instance) {
            return Ok(id.clone().into());
        }
        match value.try_to::<Gd<Node>>() {
            Ok(node) if !node.is_inside_tree() || node.has_meta("playact_entity") => {
                Ok(Value::Null)
            }
            Ok(node) => Err(format!("{} has no PlayactEntity", node.get_path())),
            Err(_) => Err("an object that is not a node cannot be sent".into()),
        }
    }
}

fn check_size(level: usize, count: usize) -> Result<(), String> {
    if level > MOST_LEVELS {
        return Err(format!("it is nested more than {MOST_LEVELS} deep, or contains itself"));
    }
    if count > MOST_VALUES {
        return Err(format!("it has more than {MOST_VALUES} values"));
    }
    Ok(())
}

fn relaxed<T: FromGodot>(value: &Variant) -> Result<T, String> {
    value.try_to_relaxed().map_err(|error| error.to_string())
}

fn has_dictionary(array: &Variant) -> bool {
    let is_dictionary = |item: Variant| item.get_type() == VariantType::DICTIONARY;
    array.try_to::<AnyArray>().is_ok_and(|items| items.iter_shared().any(is_dictionary))
}

/// As the line protocol reads NaN and infinity.
fn number(number: f64) -> Value {
    if number.is_nan() { Value::Null } else { number.clamp(-INFINITY, INFINITY).into() }
}

fn axis(length: f32) -> Value {
    number(rounded(length))
}

pub fn is_finite(point: Point) -> bool {
    [point.x, point.y, point.z].iter().all(|it| it.is_finite())
}

fn place(point: Point) -> Value {
    if is_finite(point) { point.into() } else { Value::Null }
}

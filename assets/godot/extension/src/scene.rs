//! Reads the state from the nodes that are entities, once a frame.

use std::{collections::BTreeMap, sync::Arc};

use godot::prelude::*;
use playact::{Entity, Name, Point, Record, State, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    space::{Space, rounded},
    values::{Converter, Fields, is_finite},
};

#[derive(GodotClass)]
#[class(init)]
pub struct PlayactNativeScene {
    /// In the order in which they were added, which is their order in a state.
    tracked: Vec<Tracked>,
    ids: FxHashMap<InstanceId, Name>,
    nodes: FxHashMap<Name, InstanceId>,
    space: Space,
    globals: BTreeMap<Name, Fields>,
    next_events: Vec<Record>,
    errors: Errors,
    pub state: State,
    /// Those that happened before `state`.
    pub events: Vec<Record>,
}

struct Tracked {
    node: Gd<Node>,
    body: Body,
    /// For errors, which may come after the node is freed.
    path: String,
    attributes: Vec<(Name, Source)>,
    has_heading: bool,
    has_left: bool,
    /// As last reported. It is shared with later states for as long as it does not change.
    entity: Arc<Entity>,
}

enum Body {
    Flat(Gd<Node2D>),
    Solid(Gd<Node3D>),
    Placeless,
}

enum Source {
    Property(StringName),
    Path(NodePath),
    Method(StringName),
}

/// Logs each error once, since most would recur in every frame.
#[derive(Default)]
struct Errors(FxHashSet<String>);

impl Errors {
    fn log(&mut self, message: String) {
        if !self.0.contains(&message) {
            godot_error!("Playact: {message}");
            self.0.insert(message);
        }
    }
}

#[godot_api]
impl PlayactNativeScene {
    /// Each of `properties` is a property, a path such as `stats:health`, or a method.
    #[func]
    fn add(
        &mut self,
        node: Gd<Node>,
        id: String,
        kind: String,
        properties: PackedStringArray,
        has_heading: bool,
    ) {
        let source = |property: &GString| {
            let name = property.to_string();
            let source = if name.contains(':') {
                Source::Path(property.into())
            } else if node.has_method(&name) {
                Source::Method(property.into())
            } else {
                Source::Property(property.into())
            };
            (Name::from(name.replace(':', ".")), source)
        };
        let attributes = properties.as_slice().iter().map(source).collect();
        let body = match (node.clone().try_cast(), node.clone().try_cast()) {
            (Ok(flat), _) => Body::Flat(flat),
            (_, Ok(solid)) => Body::Solid(solid),
            _ => Body::Placeless,
        };
        let entity = Arc::new(Entity::new(id, kind));
        self.ids.insert(node.instance_id(), entity.id.clone());
        self.nodes.insert(entity.id.clone(), node.instance_id());
        let path = node.get_path().to_string();
        let has_left = false;
        self.tracked.push(Tracked { node, body, path, attributes, has_heading, has_left, entity });
    }

    #[func]
    fn remove(&mut self, id: String) {
        let id = Name::from(id);
        if let Some(instance) = self.nodes.remove(&id) {
            self.ids.remove(&instance);
        }
        for tracked in self.tracked.iter_mut().filter(|it| it.entity.id == id) {
            tracked.has_left = true;
        }
    }

    #[func]
    fn set_space(&mut self, origin: Vector2, cell: Vector2, is_3d: bool) {
        self.space = Space { origin, cell, is_3d };
    }

    /// A `size` of zero leaves the world unbounded.
    #[func]
    fn set_walls(&mut self, cells: Array<Vector2i>, size: Vector2i) {
        let ground = State::default().with_blocked(cells.iter_shared().map(|it| [it.x, it.y]));
        let ground = if size == Vector2i::ZERO { ground } else { ground.with_size(size.x, size.y) };
        self.state = ground.next(self.state.entities().to_vec(), self.state.globals().clone());
    }

    #[func]
    fn set_global(&mut self, name: String, value: Variant) {
        let (name, mut fields) = (Name::from(name), Fields::new());
        match self.converter().flatten(&name, &value, &mut fields) {
            Ok(()) => drop(self.globals.insert(name, fields)),
            Err(cause) => self.errors.log(format!("the global \"{name}\" is left out: {cause}")),
        }
    }

    #[func]
    fn add_event(&mut self, name: String, attributes: AnyDictionary) {
        let mut fields = Fields::new();
        for (key, value) in attributes.iter_shared() {
            if let Err(cause) =
                self.converter().flatten(&key.to_string().into(), &value, &mut fields)
            {
                self.errors.log(format!("\"{key}\" of the event {name} is left out: {cause}"));
            }
        }
        let mut event: Record = fields.into_iter().collect();
        event.set("name", name);
        self.next_events.push(event);
    }

    /// Reads the state. When a level `is_closing`, the entities that have left the tree with it
    /// are still reported, and only those that were deleted by themselves are gone.
    #[func]
    fn gather(&mut self, is_closing: bool) {
        let converter = Converter { space: &self.space, ids: &self.ids };
        let (mut entities, mut fields) = (Vec::with_capacity(self.tracked.len()), Fields::new());
        self.tracked.retain_mut(|tracked| {
            let is_there = (is_closing || !tracked.has_left)
                && tracked.node.is_instance_valid()
                && !(is_closing && tracked.node.is_queued_for_deletion());
            let is_replaced = tracked.has_left && self.nodes.contains_key(&tracked.entity.id);
            if is_there && !is_replaced {
                tracked.update(&converter, &mut fields, &mut self.errors);
                entities.push(tracked.entity.clone());
            }
            !tracked.has_left
        });
        let globals = self.globals.values().flatten().cloned().collect();
        self.state = self.state.next(entities, globals);
        self.events = std::mem::take(&mut self.next_events);
    }

    /// Whether the node is an entity that has come since the last state.
    #[func]
    fn is_new(&self, node: Gd<Object>) -> bool {
        self.ids.get(&node.instance_id()).is_some_and(|id| self.state.entity(id).is_none())
    }

    /// An argument as JSON, or an empty string if it cannot be sent. `what` names it in the error.
    #[func]
    fn encode(&mut self, value: Variant, what: String) -> String {
        self.converter().value(&value).map(|value| value.to_string()).unwrap_or_else(|cause| {
            self.errors.log(format!("{what}: {cause}"));
            String::new()
        })
    }

    /// The arguments of an action in a reply.
    #[func]
    fn decode(&self, json: String) -> VarDictionary {
        self.arguments(&serde_json::from_str(&json).unwrap_or_default())
    }

    #[func]
    fn log_error(&mut self, message: String) {
        self.errors.log(message);
    }
}

impl PlayactNativeScene {
    fn converter(&self) -> Converter<'_> {
        Converter { space: &self.space, ids: &self.ids }
    }

    /// With nodes for entities and vectors for places.
    pub fn arguments(&self, args: &Record) -> VarDictionary {
        let mut converted = VarDictionary::new();
        for (name, value) in args.iter() {
            converted.set(name.as_str(), &self.variant(value));
        }
        converted
    }

    fn variant(&self, value: &Value) -> Variant {
        if let Some(point) = value.as_point() {
            return self.space.position(point);
        }
        match value {
            Value::Bool(flag) => flag.to_variant(),
            Value::Number(number) => number.to_variant(),
            Value::Text(text) => match self.nodes.get(text) {
                Some(node) => Gd::<Node>::try_from_instance_id(*node).ok().to_variant(),
                // It was in the state, and has been removed since.
                None if self.state.entity(text).is_some() => Variant::nil(),
                None => text.as_str().to_variant(),
            },
            Value::List(items) => {
                items.iter().map(|item| self.variant(item)).collect::<VarArray>().to_variant()
            }
            _ => Variant::nil(),
        }
    }
}

impl Tracked {
    fn update(&mut self, converter: &Converter<'_>, fields: &mut Fields, errors: &mut Errors) {
        fields.clear();
        let (position, heading) = self.pose(converter.space);
        if position.is_some_and(|it| !is_finite(it)) {
            errors.log(format!("{}: its position is not a finite number", self.path));
            return;
        }
        fields.extend(heading.map(|degrees| (Name::from("heading"), degrees)));
        for (name, source) in &self.attributes {
            let value = match source {
                Source::Property(property) => self.node.get(property),
                Source::Path(path) => self.node.get_indexed(path),
                Source::Method(method) => self.node.try_call(method, &[]).unwrap_or_default(),
            };
            let before = fields.len();
            if let Err(cause) = converter.flatten(name, &value, fields) {
                fields.truncate(before);
                errors.log(format!("{}: \"{name}\" is left out: {cause}", self.path));
            }
        }
        let is_same = self.entity.attributes.iter().eq(fields.iter().map(|(a, b)| (a, b)));
        if is_same && position == self.entity.position {
            return;
        }
        let entity = Arc::make_mut(&mut self.entity);
        entity.position = position;
        if !is_same {
            entity.attributes = fields.drain(..).collect();
        }
    }

    /// The position, and the heading in degrees from Playact's x axis toward its y axis.
    fn pose(&self, space: &Space) -> (Option<Point>, Option<Value>) {
        // A node has no global transform outside the tree.
        if self.has_left {
            return (self.entity.position, self.entity.attributes.get("heading").cloned());
        }
        let (position, ahead) = match &self.body {
            Body::Flat(node) => {
                let transform = node.get_global_transform();
                (space.point_2d(transform.origin), transform.a)
            }
            Body::Solid(node) => {
                let transform = node.get_global_transform();
                let back = transform.basis.col_c();
                (space.point_3d(transform.origin), Vector2::new(-back.x, -back.z))
            }
            Body::Placeless => return (None, None),
        };
        (Some(position), self.has_heading.then(|| rounded(ahead.angle().to_degrees()).into()))
    }
}

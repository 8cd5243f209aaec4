//! Edits the hooks in JSON settings through their syntax tree, so that comments, order and spacing stay.

use super::command::HookCommand;
use super::file::{self, BOM};
use super::layout::{Layout, Nesting, lines_of, our_command};
use super::{Found, Installed, Place};
use crate::ui::hook::Error;
use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};

const HOOKS: &str = "hooks";
/// The least that a flat file may hold.
pub const NO_HOOKS: &str = "{\"version\": 1, \"hooks\": {}}\n";

/// One hook in an event's list.
struct Listed {
    hook: CstObject,
    /// The object round it, where hooks are grouped.
    group: Option<CstObject>,
}

impl Listed {
    fn value(&self) -> Value {
        self.hook.to_serde_value().unwrap_or_default()
    }

    fn ours(&self) -> Option<HookCommand> {
        our_command(&self.value())
    }

    fn place(&self) -> Place {
        let index = |object: &CstObject| CstNode::from(object.clone()).element_index().unwrap_or_default();
        match &self.group {
            Some(group) => Place { entry: index(group), within_entry: index(&self.hook) },
            None => Place { entry: index(&self.hook), within_entry: 0 },
        }
    }

    /// Fields that the user added, such as a timeout, stay.
    fn update(&self, layout: &Layout, command: &HookCommand) {
        if self.ours().as_ref() == Some(command) {
            return;
        }
        if let Some(arguments) = self.hook.get("args") {
            arguments.remove();
        }
        for (name, value) in layout.command_fields(command) {
            match self.hook.get(&name) {
                Some(field) => field.set_value(value),
                None => drop(self.hook.append(&name, value)),
            }
        }
    }

    fn remove(self) {
        self.hook.remove();
        let is_spent = |group: &CstObject| group.array_value(HOOKS).is_some_and(|list| list.elements().is_empty());
        if let Some(group) = self.group.filter(is_spent) {
            remove_unless_commented(group.into());
        }
    }
}

pub fn read(text: &str, layout: &Layout) -> Result<Found, Error> {
    let root = file::parse(text)?;
    let listed = all_listed(&root, layout)?;
    let (ours, theirs): (Vec<_>, Vec<_>) = listed.iter().partition(|listed| listed.ours().is_some());
    let commands: Vec<_> = ours.iter().filter_map(|listed| listed.ours()).collect();
    let their_hooks: Vec<_> = theirs.iter().map(|listed| listed.value()).collect();
    let calls_stop = |line: &&str| line.contains("sayso hook stop");
    let wrappers = their_hooks.iter().flat_map(lines_of).filter(calls_stop).map(str::to_owned).collect();
    let place = ours.first().map(|listed| listed.place()).unwrap_or_default();
    Ok(Found { installed: Installed::from_commands(&commands), place, wrappers })
}

/// The text with exactly the `wanted` hooks of ours. Nothing stands for no file.
pub fn edit(text: Option<&str>, layout: &Layout, wanted: Option<&Installed>) -> Result<Option<String>, Error> {
    let original = text.unwrap_or_default();
    let root = file::parse(if original.trim_start_matches(BOM).trim().is_empty() { "{}\n" } else { original })?;
    let has_ours = all_listed(&root, layout)?.iter().any(|listed| listed.ours().is_some());
    if wanted.is_none() && !has_ours {
        return Ok(text.map(str::to_owned));
    }
    let settings = root.object_value_or_set();
    if layout.nesting == Nesting::Flat && settings.get("version").is_none() {
        settings.append("version", 1.into());
    }
    let hooks = settings.object_value_or_set(HOOKS);
    for event in layout.events() {
        let command = wanted.and_then(|wanted| layout.call(event, wanted.modes).map(|call| wanted.command(call)));
        set_event(&hooks, layout, event, command)?;
    }
    // A flat file is invalid without its `hooks`.
    if layout.nesting == Nesting::Grouped && hooks.properties().is_empty() {
        remove_property(&settings, HOOKS);
    }
    let is_bare =
        root.to_serde_value() == Some(json!({"version": 1, HOOKS: {}})) && !root.children().iter().any(has_comment);
    let mark = if original.starts_with(BOM) { BOM } else { "" };
    Ok((!(is_bare && layout.has_own_file())).then(|| format!("{mark}{root}")))
}

/// The first hook of ours is updated where it stands, and any others go.
fn set_event(hooks: &CstObject, layout: &Layout, event: &str, wanted: Option<HookCommand>) -> Result<(), Error> {
    let mut ours = listed_under(hooks, layout, event)?;
    ours.retain(|listed| listed.ours().is_some());
    match &wanted {
        None if ours.is_empty() => return Ok(()),
        None => {}
        Some(command) if ours.is_empty() => drop(hooks.array_value_or_set(event).append(layout.entry(command))),
        Some(command) => ours.remove(0).update(layout, command),
    }
    ours.into_iter().for_each(Listed::remove);
    if hooks.array_value(event).is_some_and(|list| list.elements().is_empty()) {
        remove_property(hooks, event);
    }
    Ok(())
}

/// The hooks of every event that sayso may use. Settings of another shape are an error.
fn all_listed(root: &CstRootNode, layout: &Layout) -> Result<Vec<Listed>, Error> {
    let Some(value) = root.value() else { return Ok(Vec::new()) };
    let settings = value.as_object().ok_or("it does not hold a JSON object")?;
    let Some(hooks) = only_property(&settings, HOOKS)? else { return Ok(Vec::new()) };
    let hooks = hooks.object_value().ok_or("`hooks` is not an object")?;
    let mut listed = Vec::new();
    for event in layout.events() {
        listed.extend(listed_under(&hooks, layout, event)?);
    }
    Ok(listed)
}

fn listed_under(hooks: &CstObject, layout: &Layout, event: &str) -> Result<Vec<Listed>, Error> {
    let Some(property) = only_property(hooks, event)? else { return Ok(Vec::new()) };
    let list = property.array_value().ok_or_else(|| format!("`hooks.{event}` is not a list"))?;
    let mut listed = Vec::new();
    for element in objects_in(&list) {
        match layout.nesting {
            Nesting::Flat => listed.push(Listed { hook: element, group: None }),
            Nesting::Grouped => {
                let members = element.array_value(HOOKS).map(|list| objects_in(&list)).unwrap_or_default();
                listed.extend(members.into_iter().map(|hook| Listed { hook, group: Some(element.clone()) }));
            }
        }
    }
    Ok(listed)
}

fn objects_in(list: &CstArray) -> Vec<CstObject> {
    list.elements().iter().filter_map(CstNode::as_object).collect()
}

/// With a key given twice, sayso and the client might each read a different one.
fn only_property(object: &CstObject, name: &str) -> Result<Option<CstObjectProp>, Error> {
    let mut named = object.properties();
    named.retain(|property| property.decoded_name().as_deref() == Some(name));
    if named.len() > 1 {
        return Err(format!("`{name}` is given twice").into());
    }
    Ok(named.pop())
}

fn remove_property(object: &CstObject, name: &str) {
    if let Some(property) = object.get(name) {
        remove_unless_commented(property.into());
    }
}

/// A comment is the user's, so an emptied list or object that has one stays.
fn remove_unless_commented(node: CstNode) {
    if !has_comment(&node) && !has_comment_beside(&node) {
        node.remove();
    }
}

fn has_comment(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(has_comment)
}

fn has_comment_beside(node: &CstNode) -> bool {
    node.leading_comments_same_line().chain(node.trailing_comments_same_line()).next().is_some()
}

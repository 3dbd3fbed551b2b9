//! Which modules of a crate use which, read from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

/// The names on the way from the crate's root.
pub type Module = Vec<String>;

#[derive(Default)]
pub struct Crate {
    /// The paths that each module names, as they are written.
    paths: BTreeMap<Module, Vec<Vec<String>>>,
    /// For each name that a module passes on with `pub use`, what it stands for.
    exports: BTreeMap<Module, Vec<String>>,
}

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut read = Self::default();
        let root = ["lib.rs", "main.rs"].map(|name| source.join(name)).into_iter().find(|file| file.exists());
        read.add_file(source, Vec::new(), &root.unwrap());
        read
    }

    /// Returns the modules that `text` declares.
    pub fn add(&mut self, module: &Module, text: &str) -> Vec<String> {
        let (mut named, mut children) = (Named::default(), Vec::new());
        for item in syn::parse_file(text).unwrap().items {
            match item {
                Item::Mod(child) if child.ident == "tests" => {}
                Item::Mod(child) => children.push(child.ident.to_string()),
                Item::Use(export) if !matches!(export.vis, Visibility::Inherited) => {
                    for path in flatten(&export.tree) {
                        self.exports.insert([module, &path[path.len() - 1..]].concat(), path);
                    }
                }
                item => named.visit_item(&item),
            }
        }
        self.paths.insert(module.clone(), named.0);
        children
    }

    pub fn top_modules(&self) -> BTreeSet<&str> {
        self.paths.keys().filter_map(|module| module.first()).map(String::as_str).collect()
    }

    /// Each use of one module by another, between the two that are neighbours: `a::x` using `b::y` is `a` using
    /// `b`. A module that uses its own child, or its parent's own items, is its neighbour too.
    pub fn uses(&self) -> BTreeSet<(Module, Module)> {
        let mut uses = BTreeSet::new();
        for (user, paths) in &self.paths {
            for used in paths.iter().filter_map(|path| self.resolve(user, path)) {
                let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
                let neighbour = |module: &Module| module.iter().take(shared + 1).cloned().collect::<Module>();
                if *user != used {
                    uses.insert((neighbour(user), neighbour(&used)));
                }
            }
        }
        uses
    }

    /// The uses that lie on a cycle, or between two.
    pub fn cycles(&self) -> Vec<String> {
        let mut uses = self.uses();
        loop {
            let before = uses.clone();
            uses.retain(|(user, used)| {
                before.iter().any(|it| it.1 == *user) && before.iter().any(|it| it.0 == *used)
            });
            if uses == before {
                return uses
                    .iter()
                    .map(|(user, used)| format!("{} uses {}", name(user), name(used)))
                    .collect();
            }
        }
    }

    fn add_file(&mut self, source: &Path, module: Module, file: &Path) {
        for child in self.add(&module, &fs_err::read_to_string(file).unwrap()) {
            let child = [module.clone(), vec![child]].concat();
            let folder = source.join(child.join("/"));
            let file = if folder.join("mod.rs").exists() {
                folder.join("mod.rs")
            } else {
                folder.with_extension("rs")
            };
            self.add_file(source, child, &file);
        }
    }

    /// The module that defines what `path` names; `None` if that is not in this crate.
    fn resolve(&self, from: &Module, path: &[String]) -> Option<Module> {
        let mut module = from.clone();
        for (place, name) in path.iter().enumerate() {
            let child = [module.clone(), vec![name.clone()]].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.paths.contains_key(&child) => module = child,
                _ if self.exports.contains_key(&child) => {
                    return self.resolve(&module, &self.exports[&child]);
                }
                _ if place == 0 => return None,
                _ => break,
            }
        }
        Some(module)
    }
}

fn name(module: &Module) -> String {
    if module.is_empty() { "the root".into() } else { module.join("::") }
}

#[derive(Default)]
struct Named(Vec<Vec<String>>);

impl Visit<'_> for Named {
    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.0.extend(flatten(tree));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a variable, or has been imported.
        if path.segments.len() > 1 {
            self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

fn flatten(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => flatten(&path.tree)
            .into_iter()
            .map(|rest| [vec![path.ident.to_string()], rest].concat())
            .collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![vec!["*".into()]],
        UseTree::Group(group) => group.items.iter().flat_map(flatten).collect(),
    }
}

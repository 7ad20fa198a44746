//! The layout that `docs/architecture.md` describes, as far as the compiler does not keep it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::Visit;
use syn::{ItemMod, ItemUse, UseTree, Visibility};

type ModulePath = Vec<String>;

#[derive(Default)]
struct Module {
    lines: usize,
    /// Each name that a `use` binds, and its path.
    bindings: BTreeMap<String, ModulePath>,
    /// The paths that it uses. Passing one on with `pub use` does not count.
    imports: Vec<ModulePath>,
}

impl Module {
    fn bind(&mut self, mut path: ModulePath, tree: &UseTree, is_import: bool) {
        let (item, name) = match tree {
            UseTree::Path(next) => {
                path.push(next.ident.to_string());
                return self.bind(path, &next.tree, is_import);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.bind(path.clone(), tree, is_import));
            }
            UseTree::Name(name) => (name.ident.to_string(), name.ident.to_string()),
            UseTree::Rename(rename) => (rename.ident.to_string(), rename.rename.to_string()),
            UseTree::Glob(_) => ("*".into(), "*".into()),
        };
        path.push(item);
        self.imports.extend(is_import.then(|| path.clone()));
        self.bindings.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.bind(Vec::new(), &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.imports.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    /// The only inline modules are tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
}

#[derive(Default)]
struct Crate(BTreeMap<ModulePath, Module>);

impl Crate {
    fn add(&mut self, path: &[&str], source: &str) {
        let mut module = Module { lines: source.lines().count(), ..Module::default() };
        module.visit_file(&syn::parse_file(source).unwrap());
        self.0.insert(path.iter().map(ToString::to_string).collect(), module);
    }

    fn read(&mut self, folder: &Path, parents: &[&str]) {
        for path in entries(folder) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let own = [parents, &[name]].concat();
            if path.is_dir() {
                self.read(&path, &own);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let is_parent = ["lib", "main", "mod"].contains(&name);
                self.add(
                    if is_parent { parents } else { &own },
                    &fs::read_to_string(&path).unwrap(),
                );
            }
        }
    }

    /// The module that defines what `path` names in module `from`, or `from` if it is foreign.
    fn home_of(&self, from: &ModulePath, path: &[String]) -> ModulePath {
        let mut module = from.clone();
        for part in path {
            let child = [module.clone(), vec![part.clone()]].concat();
            match part.as_str() {
                "self" => {}
                "super" => _ = module.pop(),
                "crate" => module.truncate(if module.first().is_some_and(|top| top == "bin") {
                    2
                } else {
                    0
                }),
                _ if self.0.contains_key(&child) => module = child,
                name => {
                    let bound = self.0.get(&module).and_then(|known| known.bindings.get(name));
                    return match bound.filter(|_| module != *from) {
                        Some(path) => self.home_of(&module, path),
                        None => module,
                    };
                }
            }
        }
        module
    }

    /// One for each import that leads back to a module on the way.
    fn circles(&self) -> Vec<String> {
        let (mut visited, mut circles) = (Vec::new(), Vec::new());
        self.0.keys().for_each(|start| self.walk(vec![start.clone()], &mut visited, &mut circles));
        circles
    }

    fn walk(&self, way: Vec<ModulePath>, visited: &mut Vec<ModulePath>, circles: &mut Vec<String>) {
        let (here, earlier) = way.split_last().unwrap();
        if let Some(start) = earlier.iter().position(|module| module == here) {
            let names: Vec<_> = way[start..].iter().map(|module| module.join("::")).collect();
            return circles.push(names.join(" → "));
        } else if visited.contains(here) {
            return;
        }
        visited.push(here.clone());
        let imports = self.0.get(here).into_iter().flat_map(|module| &module.imports);
        let mut homes: Vec<_> = imports.map(|path| self.home_of(here, path)).collect();
        homes.sort();
        homes.dedup();
        for home in homes.into_iter().filter(|home| home != here) {
            self.walk([way.clone(), vec![home]].concat(), visited, circles);
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn crates() -> BTreeMap<String, Crate> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let read = |folder: PathBuf| {
        let name = folder.file_name()?.to_str()?.strip_prefix("crate-")?.to_owned();
        let mut found = Crate::default();
        found.read(&folder.join("src"), &[]);
        Some((name, found))
    };
    entries(root).filter_map(read).collect()
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let mut sample = Crate::default();
    sample.add(&[], "mod a; mod b; pub use a::A; pub use b::B;");
    sample.add(&["a"], "use crate::B; pub struct A(B);");
    sample.add(&["b"], "pub struct B;");
    assert_eq!(sample.circles(), [""; 0]);
    sample.add(&["b"], "pub struct B(Box<super::A>);");
    assert_eq!(sample.circles(), ["a → b → a"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = |(name, found): (String, Crate)| {
        found.circles().into_iter().map(move |circle| format!("{name}: {circle}\n"))
    };
    let report: String = crates().into_iter().flat_map(circles).collect();
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn no_crate_is_over_a_third_of_the_code() {
    let lines =
        |(name, found): (String, Crate)| (name, found.0.values().map(|module| module.lines).sum());
    let sizes: BTreeMap<_, usize> = crates().into_iter().map(lines).collect();
    let total: usize = sizes.values().sum();
    assert!(sizes.values().all(|lines| 3 * lines <= total), "{sizes:?}");
}

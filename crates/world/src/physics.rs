//! Rigid bodies and colliders, on rapier3d with the third axis locked.
//!
//! Entities are the truth. Before each step rapier is made to match them, and after it the bodies'
//! new poses are copied back. So scripts move, scale and re-parent entities with no regard to physics.

use crate::contacts::{Contact, Contacts, Touching};
use crate::physics_hooks::{Crossings, SlideOverSeams};
use crate::{Entity, Tree};
use glam::{Affine2, Quat, Vec2, Vec3};
use hotwick_assets::{BodyData, BodyKind, ColliderData, SceneData};
use rapier3d::prelude as rapier;
use std::collections::BTreeMap;

pub(crate) struct Physics {
    pub gravity: Vec2,
    rapier: rapier::PhysicsWorld,
    bodies: BTreeMap<Entity, Body>,
    colliders: BTreeMap<Entity, Collider>,
    pub contacts: Contacts,
}

struct Body {
    data: BodyData,
    impulse: Vec2,
    /// Whether it carries no collider.
    bare: bool,
    handle: rapier::RigidBodyHandle,
    /// What rapier was last told or last said.
    synced: Option<(Pose, BodyData)>,
}

struct Collider {
    data: ColliderData,
    handle: Option<rapier::ColliderHandle>,
    /// The body that it was built on and at what scale, and where it was last put.
    built: (Option<Entity>, Vec2),
    pose: Pose,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Pose {
    position: Vec2,
    radians: f32,
}

/// Keeps a shape that is scaled to nothing from having no mass.
const MIN_EXTENT: f32 = 1e-4;

/// Rapier's own threshold would stop a body that drifts at a tenth of a unit a second.
const SLEEPING_SPEED: f32 = 0.001;

impl Default for Physics {
    fn default() -> Physics {
        let mut rapier = rapier::PhysicsWorld::new();
        rapier.integration_parameters.dt = crate::STEP.as_secs_f32();
        rapier.integration_parameters.normalized_max_linear_velocity =
            hotwick_assets::MAX_MAGNITUDE;
        Physics {
            gravity: SceneData::default().gravity.into(),
            rapier,
            bodies: BTreeMap::new(),
            colliders: BTreeMap::new(),
            contacts: Contacts::default(),
        }
    }
}

impl Physics {
    pub fn body(&self, entity: Entity) -> Option<&BodyData> {
        Some(&self.bodies.get(&entity)?.data)
    }

    pub fn body_mut(&mut self, entity: Entity) -> Option<(&mut BodyData, &mut Vec2)> {
        self.bodies
            .get_mut(&entity)
            .map(|it| (&mut it.data, &mut it.impulse))
    }

    pub fn collider(&self, entity: Entity) -> Option<&ColliderData> {
        Some(&self.colliders.get(&entity)?.data)
    }

    pub fn configure(
        &mut self,
        entity: Entity,
        body: Option<&BodyData>,
        collider: Option<&ColliderData>,
    ) {
        match (body.cloned(), self.bodies.get_mut(&entity)) {
            (Some(data), Some(body)) => body.data = data,
            (Some(data), None) => {
                let handle = self.rapier.insert_body(rapier::RigidBodyBuilder::dynamic());
                let activation = self.rapier.bodies[handle].activation_mut();
                activation.normalized_linear_threshold = SLEEPING_SPEED;
                self.bodies.insert(
                    entity,
                    Body {
                        data,
                        impulse: Vec2::ZERO,
                        bare: false,
                        handle,
                        synced: None,
                    },
                );
            }
            (None, Some(body)) => {
                self.rapier.remove_body(body.handle);
                self.bodies.remove(&entity);
            }
            (None, None) => {}
        }
        if self.collider(entity) != collider {
            if let Some(handle) = self.colliders.remove(&entity).and_then(|it| it.handle) {
                self.rapier.remove_collider(handle);
            }
            let new = |data| Collider {
                data,
                handle: None,
                built: Default::default(),
                pose: Pose::default(),
            };
            self.colliders
                .extend(collider.cloned().map(|data| (entity, new(data))));
        }
    }

    pub fn remove(&mut self, entity: Entity) {
        self.configure(entity, None, None);
        self.part(entity);
    }

    /// Ends an entity's contacts, and gives them as the other side sees them.
    pub fn part(&mut self, entity: Entity) -> Vec<Contact> {
        self.contacts
            .part(entity, |it| self.colliders.get(&it)?.built.0)
    }

    /// Simulates one step, and leaves in `contacts` what began, went on and ended in it.
    pub fn step(&mut self, tree: &mut Tree) {
        if self.bodies.is_empty() && self.colliders.is_empty() && self.contacts.is_empty() {
            return;
        }
        self.push_bodies(tree);
        self.push_colliders(tree);
        let crossings = Crossings::default();
        self.rapier.step_with_events(&SlideOverSeams, &crossings);
        self.pull_bodies(tree);
        let now = self.touching(crossings);
        self.contacts
            .update(now, |it| self.colliders.get(&it)?.built.0);
    }

    fn push_bodies(&mut self, tree: &Tree) {
        let gravity = self.gravity.extend(0.0);
        if std::mem::replace(&mut self.rapier.gravity, gravity) != gravity {
            self.rapier.wake_up_all(true);
        }
        for (entity, body) in &mut self.bodies {
            let pose = Pose::of(transform(tree, *entity));
            if body
                .synced
                .as_ref()
                .is_some_and(|it| it.0 == pose && it.1 == body.data)
            {
                continue;
            }
            let (target, data) = (&mut self.rapier.bodies[body.handle], &body.data);
            if body.synced.as_ref().is_none_or(|it| it.0 != pose) {
                target.set_position(pose.into(), true);
            }
            let kind = match data.kind {
                BodyKind::Dynamic => rapier::RigidBodyType::Dynamic,
                BodyKind::Kinematic => rapier::RigidBodyType::KinematicVelocityBased,
                BodyKind::Static => rapier::RigidBodyType::Fixed,
            };
            target.set_body_type(kind, true);
            target.set_enabled_translations(true, true, false, true);
            target.set_enabled_rotations(false, false, !data.fixed_rotation, true);
            if data.fixed_rotation || data.kind != BodyKind::Dynamic {
                target.set_angvel(Vec3::ZERO, true);
            }
            target.set_linvel(Vec2::from(data.velocity).extend(0.0), true);
            target.set_gravity_scale(data.gravity_scale, true);
            target.set_linear_damping(data.damping.max(0.0));
            target.enable_ccd(data.fast);
            body.synced = Some((pose, data.clone()));
        }
    }

    fn push_colliders(&mut self, tree: &Tree) {
        for (entity, collider) in &mut self.colliders {
            let mut lineage = tree.lineage(Some(*entity));
            let mut local = Affine2::from_translation(collider.data.offset.into());
            // Built from local transforms alone, so that a moving body does not disturb it by rounding.
            let carrier = lineage.find_map(|(member, node)| {
                let body = self.bodies.get(&member);
                local = match body {
                    Some(_) => Affine2::from_scale(signed_scale(tree, member)) * local,
                    None => node.local_transform() * local,
                };
                Some((member, body?.handle))
            });
            let built = (carrier.map(|it| it.0), signed_scale(tree, *entity).abs());
            let pose = Pose::of(local);
            let existing = collider
                .handle
                .and_then(|it| self.rapier.colliders.get_mut(it));
            match existing.filter(|_| collider.built == built) {
                Some(_) if collider.pose == pose => {}
                Some(existing) if carrier.is_some() => {
                    existing.set_position_wrt_parent(pose.into())
                }
                Some(existing) => existing.set_position(pose.into()),
                None => {
                    collider
                        .handle
                        .and_then(|it| self.rapier.remove_collider(it));
                    let shape = shape(&collider.data, built.1).position(pose.into());
                    let shape = shape.user_data(entity.0.to_bits().into());
                    collider.handle =
                        Some(self.rapier.insert_collider(shape, carrier.map(|it| it.1)));
                }
            }
            (collider.built, collider.pose) = (built, pose);
        }
        for body in self.bodies.values_mut() {
            let target = &self.rapier.bodies[body.handle];
            // Rapier does not move a body that has no mass.
            let bare = target.colliders().is_empty();
            if std::mem::replace(&mut body.bare, bare) != bare {
                let target = &mut self.rapier.bodies[body.handle];
                target.set_additional_mass(if bare { 1.0 } else { 0.0 }, true);
                target.recompute_mass_properties_from_colliders(&self.rapier.colliders);
            }
            if body.impulse != Vec2::ZERO {
                let impulse = std::mem::take(&mut body.impulse).extend(0.0);
                self.rapier.bodies[body.handle].apply_impulse(impulse, true);
            }
        }
    }

    fn pull_bodies(&mut self, tree: &mut Tree) {
        let moving = |body: &Body| body.data.kind != BodyKind::Static;
        let mut order: Vec<_> = self.bodies.iter_mut().filter(|it| moving(it.1)).collect();
        order.sort_by_cached_key(|(entity, _)| tree.lineage(Some(**entity)).count());
        for (entity, body) in order {
            let source = &self.rapier.bodies[body.handle];
            let Ok(node) = tree.node(*entity) else {
                continue;
            };
            let inward = tree.outer_transform(node).1.inverse();
            let position = inward.transform_point2(source.translation().truncate());
            let facing = inward.transform_vector2((*source.rotation() * Vec3::X).truncate());
            let Ok(node) = tree.node_mut(*entity) else {
                continue;
            };
            if position.is_finite() && !source.is_sleeping() {
                node.position = position;
                if body.data.kind == BodyKind::Dynamic && !body.data.fixed_rotation {
                    node.angle = (facing * node.scale.x.signum()).to_angle().to_degrees();
                }
            }
            body.data.velocity = source.linvel().truncate().into();
            body.synced = Some((Pose::of(transform(tree, *entity)), body.data.clone()));
        }
    }

    fn touching(&self, crossings: Crossings) -> Touching {
        let narrow_phase = &self.rapier.narrow_phase;
        let solid = narrow_phase
            .contact_pairs()
            .filter(|it| it.has_any_active_contact());
        let solid = solid.map(|it| (it.collider1, it.collider2, false));
        let overlapping = narrow_phase.intersection_pairs().filter(|it| it.2);
        let owner = |handle| {
            let bits = self.rapier.colliders.get(handle)?.user_data as u64;
            Some(Entity(hotwick_bind::Key::from_bits(bits)))
        };
        let crossed = crossings
            .into_pairs()
            .into_iter()
            .map(|[a, b]| (a, b, true));
        let mut now = Touching::default();
        for (first, second, trigger) in solid.chain(overlapping).chain(crossed) {
            if let (Some(first), Some(second)) = (owner(first), owner(second)) {
                now.insert(first, second, trigger);
            }
        }
        now
    }
}

impl Pose {
    fn of(transform: Affine2) -> Pose {
        Pose {
            position: transform.translation,
            radians: transform.matrix2.x_axis.to_angle(),
        }
    }
}

impl From<Pose> for rapier::Pose {
    fn from(pose: Pose) -> rapier::Pose {
        rapier::Pose::from_parts(
            pose.position.extend(0.0),
            Quat::from_rotation_z(pose.radians),
        )
    }
}

fn transform(tree: &Tree, entity: Entity) -> Affine2 {
    let transform = tree.place(entity).map(|it| it.transform).ok();
    transform.filter(Affine2::is_finite).unwrap_or_default()
}

/// An entity's scale in the world, where a [`Pose`] has taken any mirroring of x as a half turn.
fn signed_scale(tree: &Tree, entity: Entity) -> Vec2 {
    let scale: Vec2 = tree
        .lineage(Some(entity))
        .map(|(_, node)| node.scale)
        .product();
    scale * scale.x.signum()
}

fn shape(data: &ColliderData, scale: Vec2) -> rapier::ColliderBuilder {
    let sensible = |extent: f32| extent.clamp(MIN_EXTENT, hotwick_assets::MAX_MAGNITUDE);
    let (shape, area) = match data.circle {
        Some(radius) => {
            let radius = sensible(radius * scale.max_element());
            (
                rapier::ColliderBuilder::ball(radius),
                std::f32::consts::PI * radius * radius,
            )
        }
        None => {
            let half = (Vec2::from(data.rectangle.unwrap_or_default()) * scale / 2.0).map(sensible);
            // Deeper than wide, so that the shortest way out of it is never along the locked axis.
            let depth = half.element_sum();
            (
                rapier::ColliderBuilder::cuboid(half.x, half.y, depth),
                4.0 * half.x * half.y,
            )
        }
    };
    let shape = match (data.trigger, data.circle) {
        (true, _) => shape.active_events(rapier::ActiveEvents::COLLISION_EVENTS),
        (false, None) => shape.active_hooks(rapier::ActiveHooks::MODIFY_SOLVER_CONTACTS),
        (false, Some(_)) => shape,
    };
    let unmoving = rapier::ActiveCollisionTypes::FIXED_FIXED;
    shape
        .mass(area)
        .sensor(data.trigger)
        .friction(data.friction.max(0.0))
        .restitution(data.bounce.max(0.0))
        .restitution_combine_rule(rapier::CoefficientCombineRule::Max)
        .active_collision_types(rapier::ActiveCollisionTypes::all().difference(unmoving))
}

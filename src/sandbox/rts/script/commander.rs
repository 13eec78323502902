use crate::sandbox::rts::{Cell, Executor, Order, Side, Unit, UnitId, UnitKind, World};

/// How far from a unit a site or a post is looked for.
const SEARCH_RADIUS: i32 = 8;

/// The decisions that the scripts share. It collects one side's orders for one cycle, and never
/// spends the same stock twice.
pub(super) struct Commander<'a> {
    pub world: &'a World,
    pub side: Side,
    executor: &'a Executor,
    orders: &'a mut Vec<(UnitId, Order)>,
}

impl<'a> Commander<'a> {
    pub fn new(
        world: &'a World,
        executor: &'a Executor,
        orders: &'a mut Vec<(UnitId, Order)>,
    ) -> Self {
        Self { world, side: executor.side(), executor, orders }
    }

    pub fn give(&mut self, unit: &Unit, order: Order) {
        self.orders.push((unit.id, order));
    }

    fn all_orders(&self) -> impl Iterator<Item = Order> {
        self.executor.orders().chain(self.orders.iter().copied()).map(|(_, order)| order)
    }

    /// The side's units of a kind, with those that are ordered.
    pub fn count(&self, name: &str) -> usize {
        let kind = self.world.table().types.iter().position(|known| known.name == name);
        kind.map_or(0, |kind| self.each_of(UnitKind(kind)).count())
    }

    /// An item for each of the side's units of a kind, and for each that is ordered.
    fn each_of(&self, kind: UnitKind) -> impl Iterator<Item = ()> {
        let units = self.world.units_of(self.side).filter(move |unit| unit.kind == kind);
        let orders = self.all_orders().filter(move |order| order.product() == Some(kind));
        units.map(drop).chain(orders.map(drop))
    }

    fn has_fewer(&self, kind: UnitKind, most: usize) -> bool {
        most == usize::MAX || self.each_of(kind).take(most).count() < most
    }

    /// The kind of this name, if the unit makes it, the side has fewer than `most`, and it can pay
    /// for another.
    fn wanted(&self, unit: &Unit, name: &str, most: usize) -> Option<UnitKind> {
        let table = self.world.table();
        let kind =
            *self.world.type_of(unit).makes.iter().find(|kind| table[**kind].name == name)?;
        let spent = || self.orders.iter().map(|(_, order)| order.cost(table)).sum::<i32>();
        let cost = table[kind].cost;
        (self.world.stock(self.side) >= cost
            && self.has_fewer(kind, most)
            && self.executor.stock(self.world) - spent() >= cost)
            .then_some(kind)
    }

    pub fn train(&self, unit: &Unit, name: &str, most: usize) -> Option<Order> {
        self.wanted(unit, name, most).map(Order::Train)
    }

    pub fn build(&self, unit: &Unit, name: &str) -> Option<Order> {
        self.site_for(unit, self.wanted(unit, name, usize::MAX)?)
    }

    /// Builds one only if the side has none.
    pub fn build_first(&self, unit: &Unit, name: &str) -> Option<Order> {
        self.site_for(unit, self.wanted(unit, name, 1)?)
    }

    fn site_for(&self, unit: &Unit, kind: UnitKind) -> Option<Order> {
        let ordered = |cell| {
            self.all_orders().any(|order| matches!(order, Order::Build(_, at) if at == cell))
        };
        let open = |cell| self.world.is_free(cell) && !ordered(cell);
        let roomy = |cell: Cell| {
            cell.neighbours().iter().filter(|next| !self.world.is_built_up(**next)).count() >= 3
        };
        let site = self
            .cell_near(unit.cell, |cell| open(cell) && roomy(cell) && self.is_out_of_the_way(cell));
        site.or_else(|| self.cell_near(unit.cell, open)).map(|site| Order::Build(kind, site))
    }

    /// Whether standing on a cell leaves the way to every building and resource open.
    pub fn is_out_of_the_way(&self, cell: Cell) -> bool {
        let fixture = |cell: &Cell| {
            self.world.unit_at(*cell).is_some_and(|unit| !self.world.type_of(unit).moves)
        };
        !cell.neighbours().iter().any(fixture)
    }

    /// The nearest cell that fits; of equals, the farthest from the enemy.
    pub fn cell_near(&self, from: Cell, fits: impl Fn(Cell) -> bool) -> Option<Cell> {
        let danger = self
            .world
            .nearest(from, |unit| unit.is_enemy_of(self.side))
            .map_or(from, |enemy| enemy.cell);
        (0..=SEARCH_RADIUS).find_map(|radius| {
            let ring =
                (-radius..=radius).flat_map(|x| [-1, 1].map(|sign| (x, sign * (radius - x.abs()))));
            let cells = ring.map(|(x, y)| Cell::new(from.x + x, from.y + y));
            cells.filter(|cell| fits(*cell)).max_by_key(|cell| cell.steps_to(danger))
        })
    }

    /// A worker's duties: a base, then a barracks, then harvesting.
    pub fn do_worker_duties(&self, unit: &Unit) -> Option<Order> {
        self.build_first(unit, "Base")
            .or_else(|| self.build_first(unit, "Barracks"))
            .or_else(|| self.harvest(unit))
    }

    /// Stays with the resource that the unit has, and otherwise takes the nearest.
    pub fn harvest(&self, unit: &Unit) -> Option<Order> {
        if let Some(order @ Order::Harvest(_)) = self.executor.order_of(unit.id) {
            return Some(order);
        }
        self.world.nearest_stockpile(self.side, unit.cell)?;
        self.world
            .nearest(unit.cell, |it| self.world.type_of(it).is_resource)
            .map(|it| Order::Harvest(it.id))
    }

    /// Under fog, a unit that knows of no enemy looks for one.
    pub fn attack_nearest(&self, unit: &Unit) -> Option<Order> {
        let enemy = self.world.nearest(unit.cell, |it| it.is_enemy_of(self.side));
        let search = || Some(Order::Move(self.world.leads(unit.id)?.unexplored?.into()));
        let order = enemy.map(|enemy| Order::Attack(enemy.id)).or_else(search);
        order.filter(|_| self.world.type_of(unit).attacks)
    }
}

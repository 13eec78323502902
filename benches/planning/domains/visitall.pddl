; A walker must step on every cell.
(define (domain visitall)
  (:requirements :typing)
  (:types cell)
  (:predicates (at ?c - cell) (trodden ?c - cell) (beside ?a ?b - cell))
  (:action step :parameters (?from ?to - cell)
    :precondition (and (at ?from) (beside ?from ?to))
    :effect (and (at ?to) (trodden ?to) (not (at ?from)))))

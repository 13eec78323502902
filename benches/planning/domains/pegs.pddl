; Peg solitaire: a peg jumps over another, which is removed.
(define (domain pegs)
  (:requirements :typing)
  (:types cell)
  (:predicates (peg ?c - cell) (hole ?c - cell) (line ?a ?b ?c - cell))
  (:action jump :parameters (?from ?over ?to - cell)
    :precondition (and (line ?from ?over ?to) (peg ?from) (peg ?over) (hole ?to))
    :effect (and (hole ?from) (hole ?over) (peg ?to) (not (peg ?from)) (not (peg ?over)) (not (hole ?to)))))

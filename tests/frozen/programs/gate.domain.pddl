(define (domain gate)
  (:requirements :typing :negative-preconditions)
  (:types person thing)
  (:predicates (has ?who - person ?what - thing) (asked ?who - person) (open) (porter ?who - person))
  (:action pay
    :parameters (?who - person ?what - thing)
    :precondition (has ?who ?what)
    :effect (and (not (has ?who ?what)) (asked ?who)))
  (:action unlock
    :parameters (?who ?for - person)
    :precondition (and (porter ?who) (asked ?for))
    :effect (open))
  (:action toss
    :parameters (?who - person ?what - thing)
    :precondition (has ?who ?what)
    :effect (not (has ?who ?what)))
  (:action fumble
    :parameters (?who - person ?what - thing)
    :precondition (has ?who ?what)
    :effect (and)))

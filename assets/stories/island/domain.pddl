; After the example in Saretto and Young's "Mediation in Mimesis Liquid Narratives".
; The way off the island takes a coin, and so does a bag of chips.
(define (domain island)
  (:requirements :typing :negative-preconditions :intentionality)
  (:types
    person spot goods - object
    crossing kiosk - spot
    money food - goods)
  (:predicates
    (at ?who - person ?place - spot)
    (has ?who - person ?what - goods)
    (lowered ?bridge - crossing)
    (stranded ?who - person))

  (:action go
    :parameters (?who - person ?from ?to - spot)
    :agents (?who)
    :precondition (and (at ?who ?from) (not (at ?who ?to)))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action open-bridge
    :parameters (?who - person ?toll - money ?bridge - crossing)
    :agents (?who)
    :precondition (and (has ?who ?toll) (at ?who ?bridge) (not (lowered ?bridge)))
    :effect (and (not (has ?who ?toll)) (lowered ?bridge)))

  (:action leave-island
    :parameters (?who - person ?bridge - crossing)
    :agents (?who)
    :precondition (and (stranded ?who) (at ?who ?bridge) (lowered ?bridge))
    :effect (not (stranded ?who)))

  (:action buy
    :parameters (?who - person ?snack - food ?price - money ?machine - kiosk)
    :agents (?who)
    :precondition (and (has ?who ?price) (at ?who ?machine))
    :effect (and (not (has ?who ?price)) (has ?who ?snack)))

  ; The two ways in which buying can fail.
  (:action refund
    :parameters (?who - person ?snack - food ?price - money ?machine - kiosk)
    :precondition (and (has ?who ?price) (at ?who ?machine))
    :effect (and))

  (:action broken-buy
    :parameters (?who - person ?snack - food ?price - money ?machine - kiosk)
    :precondition (and (has ?who ?price) (at ?who ?machine))
    :effect (has ?who ?snack)))

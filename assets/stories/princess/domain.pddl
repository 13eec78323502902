; The smallest of stories: a rescue, a courtship and a wedding.
(define (domain princess)
  (:requirements :typing :negative-preconditions :equality :intentionality)
  (:types person)
  (:predicates
    (locked ?who - person)
    (in-love ?who ?other - person)
    (married ?who ?other - person))

  (:action rescue
    :parameters (?who ?captive - person)
    :agents (?who)
    :precondition (and (locked ?captive) (not (locked ?who)))
    :effect (not (locked ?captive)))

  (:action fall-in-love
    :parameters (?who ?other - person)
    :precondition (and (not (= ?who ?other)) (not (locked ?who)) (not (locked ?other)))
    :effect (and (in-love ?who ?other) (intends ?who (married ?who ?other))))

  (:action marry
    :parameters (?who ?other - person)
    :agents (?who)
    :precondition (in-love ?who ?other)
    :effect (married ?who ?other)))

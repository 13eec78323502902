; A spy has to get out of a cellar and over the border. There are five ways to do the one and four to do the other:
; she opens some of them beforehand, and the colonel shuts others. What he does just in case, and her kindness to the
; maid, lead to no goal, so those actions have no agents.
(define (domain spy)
  (:requirements :typing :negative-preconditions :intentionality)
  (:types agent officer helper place)
  (:constants hotel ballroom study cellar street - place)
  (:predicates
    (at ?who - agent ?where - place)
    (leads ?from ?to - place)
    (suspects ?officer - officer ?who - agent)
    (has-codebook ?who - agent)
    (has-hairpin ?who - agent)
    (has-ring ?who - agent)
    (has-pass ?who - agent)
    (has-car ?who - agent)
    (is-maid ?helper - helper)
    (is-ferryman ?helper - helper)
    (owes ?helper - helper ?who - agent)
    (trains-run)
    (caught ?who - agent)
    (safe ?who - agent))

  (:action hide-hairpin
    :parameters (?who - agent)
    :agents (?who)
    :precondition (at ?who hotel)
    :effect (has-hairpin ?who))

  (:action pay-ferryman
    :parameters (?who - agent ?helper - helper)
    :agents (?who)
    :precondition (and (at ?who hotel) (is-ferryman ?helper))
    :effect (owes ?helper ?who))

  (:action cover-for-maid
    :parameters (?who - agent ?helper - helper)
    :precondition (and (at ?who ballroom) (is-maid ?helper))
    :effect (and (owes ?helper ?who) (intends ?helper (safe ?who))))

  (:action slip
    :parameters (?who - agent ?from ?to - place)
    :agents (?who)
    :precondition (and (at ?who ?from) (leads ?from ?to))
    :effect (and (not (at ?who ?from)) (at ?who ?to)))

  (:action photograph-codebook
    :parameters (?who - agent)
    :agents (?who)
    :precondition (at ?who study)
    :effect (has-codebook ?who))

  (:action recognise
    :parameters (?officer - officer ?who - agent)
    :precondition (at ?who ballroom)
    :effect (and (suspects ?officer ?who) (intends ?officer (caught ?who))))

  (:action slash-tyres
    :parameters (?officer - officer ?who - agent)
    :precondition (and (suspects ?officer ?who) (has-car ?who))
    :effect (not (has-car ?who)))

  (:action stop-trains
    :parameters (?officer - officer ?who - agent)
    :precondition (and (suspects ?officer ?who) (trains-run))
    :effect (not (trains-run)))

  (:action cancel-pass
    :parameters (?officer - officer ?who - agent)
    :precondition (and (suspects ?officer ?who) (has-pass ?who))
    :effect (not (has-pass ?who)))

  (:action arrest
    :parameters (?officer - officer ?who - agent)
    :agents (?officer)
    :precondition (and (suspects ?officer ?who) (at ?who study) (has-codebook ?who))
    :effect (and (not (at ?who study)) (at ?who cellar) (caught ?who)))

  (:action take-ring
    :parameters (?officer - officer ?who - agent)
    :precondition (and (at ?who cellar) (has-ring ?who))
    :effect (not (has-ring ?who)))

  ; Out of the cellar.
  (:action pick-lock
    :parameters (?who - agent)
    :agents (?who)
    :precondition (and (at ?who cellar) (has-hairpin ?who))
    :effect (and (not (at ?who cellar)) (at ?who street)))

  (:action bribe-sentry
    :parameters (?who - agent)
    :agents (?who)
    :precondition (and (at ?who cellar) (has-ring ?who))
    :effect (and (not (at ?who cellar)) (at ?who street) (not (has-ring ?who))))

  (:action show-pass
    :parameters (?who - agent)
    :agents (?who)
    :precondition (and (at ?who cellar) (has-pass ?who))
    :effect (and (not (at ?who cellar)) (at ?who street)))

  (:action let-out
    :parameters (?helper - helper ?who - agent)
    :agents (?helper)
    :precondition (and (at ?who cellar) (is-maid ?helper) (owes ?helper ?who))
    :effect (and (not (at ?who cellar)) (at ?who street)))

  (:action climb-chute
    :parameters (?who - agent)
    :agents (?who)
    :precondition (at ?who cellar)
    :effect (and (not (at ?who cellar)) (at ?who street)))

  ; Over the border.
  (:action drive
    :parameters (?who - agent)
    :agents (?who)
    :precondition (and (at ?who street) (has-car ?who))
    :effect (and (not (at ?who street)) (safe ?who)))

  (:action take-train
    :parameters (?who - agent)
    :agents (?who)
    :precondition (and (at ?who street) (trains-run))
    :effect (and (not (at ?who street)) (safe ?who)))

  (:action take-ferry
    :parameters (?who - agent ?helper - helper)
    :agents (?who)
    :precondition (and (at ?who street) (is-ferryman ?helper) (owes ?helper ?who))
    :effect (and (not (at ?who street)) (safe ?who)))

  (:action swim
    :parameters (?who - agent)
    :agents (?who)
    :precondition (at ?who street)
    :effect (and (not (at ?who street)) (safe ?who))))

(define (domain courier)
  (:requirements :strips :typing)
  (:types square parcel)
  (:predicates
    (street ?from ?to - square) (courier-at ?s - square)
    (lies ?p - parcel ?s - square) (carried ?p - parcel) (basket-empty)
    (ride ?to - square) (collect ?p - parcel) (leave ?p - parcel))

  ; (:actions ride collect leave)

  (:action ride-along
    :parameters (?from ?to - square)
    :precondition (and (ride ?to) (courier-at ?from) (street ?from ?to))
    :effect (and (courier-at ?to) (not (courier-at ?from))))

  (:action collect-at
    :parameters (?p - parcel ?s - square)
    :precondition (and (collect ?p) (courier-at ?s) (lies ?p ?s) (basket-empty))
    :effect (and (carried ?p) (not (lies ?p ?s)) (not (basket-empty))))

  (:action leave-at
    :parameters (?p - parcel ?s - square)
    :precondition (and (leave ?p) (courier-at ?s) (carried ?p))
    :effect (and (lies ?p ?s) (basket-empty) (not (carried ?p)))))

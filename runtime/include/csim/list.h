#pragma once

namespace csim {

// A record's place in a circular list. Records move by relinking; no list owns or allocates.
struct Link {
  Link* next_link;
  Link* previous_link;

  void link_between(Link* before, Link* after) {
    previous_link = before;
    next_link = after;
    before->next_link = this;
    after->previous_link = this;
  }
  void link_after(Link& other) { link_between(&other, other.next_link); }
  void link_before(Link& other) { link_between(other.previous_link, &other); }
  void unlink() const {
    Link* const before = previous_link;
    Link* const after = next_link;
    before->next_link = after;
    after->previous_link = before;
  }
};

// A list of T, which derives from Link. Its sentinel keeps every change free of branches.
template <class T>
class List {
 public:
  class Iterator {
   public:
    explicit Iterator(Link* link) : link_(link) {}
    T& operator*() const { return static_cast<T&>(*link_); }
    void operator++() { link_ = link_->next_link; }
    bool operator==(const Iterator&) const = default;

   private:
    Link* link_;
  };

  List() = default;
  List(const List&) = delete;
  List& operator=(const List&) = delete;

  bool empty() const { return ends_.next_link == &ends_; }
  T& front() const { return static_cast<T&>(*ends_.next_link); }
  T& back() const { return static_cast<T&>(*ends_.previous_link); }
  T* first() const { return item(ends_.next_link); }
  T* last() const { return item(ends_.previous_link); }
  T* after(const Link& link) const { return item(link.next_link); }
  T* before(const Link& link) const { return item(link.previous_link); }

  void push_front(Link& link) { link.link_after(ends_); }
  void push_back(Link& link) { link.link_before(ends_); }
  T& pop_front() {
    Link* const taken = ends_.next_link;
    ends_.next_link = taken->next_link;
    taken->next_link->previous_link = &ends_;
    return static_cast<T&>(*taken);
  }

  Iterator begin() const { return Iterator(ends_.next_link); }
  Iterator end() const { return Iterator(const_cast<Link*>(&ends_)); }

 private:
  T* item(Link* link) const { return link == &ends_ ? nullptr : &static_cast<T&>(*link); }

  Link ends_{&ends_, &ends_};
};

}  // namespace csim

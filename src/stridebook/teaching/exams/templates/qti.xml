<?xml version="1.0" encoding="UTF-8"?>
{% import "parts.html" as parts %}
{% macro field(label, entry) -%}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro html(text) -%}
<material><mattext texttype="text/html">{{ text | forceescape }}</mattext></material>
{%- endmacro %}
{% macro item(question, ident, title) %}
{% set choices = question.form.choices %}
<item ident="{{ ident }}" title="{{ title }}">
  <itemmetadata><qtimetadata>
    {{ field("question_type", "multiple_choice_question" if choices else "short_answer_question") }}
    {{ field("points_possible", 1) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {% set text %}
    {{- parts.on_site(question) }}
    {% if not choices %}<p><em>{{ question | how_to_type }}</em></p>{% endif %}
    {% endset %}
    {{ html(text) }}
    {% if choices %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for choice in choices %}
      <response_label ident="{{ loop.index }}"><material><mattext texttype="text/plain">{{ choice }}</mattext></material></response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
    </respcondition>
    <respcondition continue="No">
      {# Canvas reads these as alternatives, and writes them so, though QTI would have an `or`. #}
      <conditionvar>
        {% for right in ([choices.index(question.answer) + 1] if choices else question | spellings) %}
        <varequal respident="response1">{{ right }}</varequal>
        {% endfor %}
      </conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
  </resprocessing>
  <itemfeedback ident="general_fb"><flow_mat>{{ html(parts.feedback(question)) }}</flow_mat></itemfeedback>
</item>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="exam_{{ exam.code }}" title="{{ exam.name }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for pool in exam.pools() %}
{% set group = "exam_%s_%d" % (exam.code, loop.index) %}
{% set place = "%02d %s" % (loop.index, pool[0].kind.name) %}
<section ident="{{ group }}" title="{{ place }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>1</points_per_item></selection_extension>
</selection></selection_ordering>
{% for question in pool %}
{{ item(question, "%s_%d" % (group, loop.index), "%s %d" % (place, loop.index)) }}
{%- endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
